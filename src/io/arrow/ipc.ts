import { type RecordBatch, RecordBatchReader, util } from 'apache-arrow';
import { QuantframeError } from '../../errors/error.js';
import { damaged } from '../decoding/problems.js';
import { type Blanks, leavingBlanks } from './compression.js';
import type { Batches } from './source.js';
import { skippingUnknownTypes } from './unknown-types.js';
import { verifyIpc } from './verify.js';

function parse(bytes: Uint8Array, name: string): Batches {
  verifyIpc(bytes);
  const reader = RecordBatchReader.from(bytes);
  const { schema } = reader.open({ autoDestroy: false });
  if (!schema) throw new Error('it has no schema');
  if (reader.isFile()) return { name, schema, batches: [...reader] };
  const batches: RecordBatch[] = [];
  // Streams may follow one another, and stopping after the first would lose rows unseen.
  do {
    for (const batch of reader as Iterable<RecordBatch>) {
      if (!util.compareSchemas(schema, batch.schema)) throw new Error('its columns change part of the way through');
      batches.push(batch);
    }
  } while (!reader.reset().open().closed);
  return { name, schema, batches };
}

/** The record batches of an IPC file or stream. Those that are not compressed are views of `bytes`. */
export function parseIpc(bytes: Uint8Array, name: string): Batches {
  const blanks: Blanks = new Map();
  try {
    return { ...leavingBlanks(blanks, () => skippingUnknownTypes(() => parse(bytes, name))), blanks };
  } catch (error) {
    const [, type] = /^Unrecognized type: "(\w+)"/.exec((error as Error).message) ?? [];
    if (!type) throw damaged(name, 'Arrow data', error);
    const problem = `${name} has a column of the Arrow type ${type}, which can be neither read nor skipped.`;
    throw new QuantframeError('UNSUPPORTED_TYPE', `${problem} Write it without that column.`, { cause: error });
  }
}
