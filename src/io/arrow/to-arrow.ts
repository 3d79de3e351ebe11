import * as arrow from 'apache-arrow';
import { allValid, type Chunk, setMissing } from '../../data/chunk.js';
import type { Table } from '../../data/table.js';
import { checkOptions } from '../../errors/options.js';
import { batchesOf } from '../write/batches.js';
import { checkTable } from '../write/check-table.js';
import { typeToArrow } from './types.js';
import { withUsedStrings } from './used-strings.js';

/** Keeps each buffer well below 2 GiB, where apache-arrow's writer overflows. */
const MOST_ROWS = 2 ** 22;

/** apache-arrow's own builders generate code, which a strict Content Security Policy forbids. */
function utf8Vector(strings: readonly string[]): arrow.Vector {
  const encoder = new TextEncoder();
  const data = new Uint8Array(strings.reduce((sum, text) => sum + 3 * text.length, 0));
  const valueOffsets = new Int32Array(strings.length + 1);
  for (const [i, text] of strings.entries()) {
    valueOffsets[i + 1] = valueOffsets[i] + encoder.encodeInto(text, data.subarray(valueOffsets[i])).written;
  }
  const used = data.slice(0, valueOffsets[strings.length]);
  return new arrow.Vector([arrow.makeData({ type: new arrow.Utf8(), valueOffsets, data: used })]);
}

function validityOfFloats(values: Float64Array): Uint8Array | undefined {
  let validity: Uint8Array | undefined;
  for (let at = 0; at < values.length; at += 4) {
    // A NaN spoils a sum, so one test clears four rows.
    if (at + 4 <= values.length && !Number.isNaN(values[at] + values[at + 1] + (values[at + 2] + values[at + 3])))
      continue;
    for (let row = at; row < Math.min(at + 4, values.length); row++) {
      if (Number.isNaN(values[row])) setMissing((validity ??= allValid(values.length)), row);
    }
  }
  return validity;
}

function packed(bytes: Uint8Array): Uint8Array {
  const bits = new Uint8Array((bytes.length + 7) >>> 3);
  for (let row = 0; row < bytes.length; row++) if (bytes[row]) bits[row >>> 3] |= 1 << (row & 7);
  return bits;
}

function copyChunk({ values, validity }: Chunk): Chunk {
  return { values: values.slice(), validity: validity?.slice() };
}

function dataOf(type: arrow.DataType, { values, validity }: Chunk, dictionary?: arrow.Vector): arrow.Data {
  const nullBitmap = values instanceof Float64Array ? validityOfFloats(values) : validity;
  const data = values instanceof Uint8Array ? packed(values) : values;
  return arrow.makeData({ type, length: values.length, nullBitmap, data, dictionary } as never);
}

/** A table as record batches of at most `mostRows` rows, made as they are asked for. There is always one. */
export function* recordBatches(
  table: Table,
  mostRows = MOST_ROWS,
  own = (chunk: Chunk) => chunk,
): Generator<arrow.RecordBatch> {
  const fields = table.schema.map(({ name, type }) => new arrow.Field(name, typeToArrow(type), true));
  const [schema, struct] = [new arrow.Schema(fields), new arrow.Struct(fields)];
  const dictionaries: arrow.Vector[] = [];
  const columns = Array.from(table.columns.values(), (original, i) => {
    if (original.type.kind !== 'string') return original;
    const { column, dictionary } = withUsedStrings(original);
    dictionaries[i] = utf8Vector(dictionary);
    return column;
  });
  for (const { rows, chunks } of batchesOf(columns, table.numRows, mostRows)) {
    const children = chunks.map((chunk, i) => dataOf(fields[i].type, own(chunk), dictionaries[i]));
    yield new arrow.RecordBatch(schema, arrow.makeData({ type: struct, length: rows, children }));
  }
}

/** Options of `toArrow`. */
export interface ToArrowOptions {
  /** With `false`, the result shares the table's memory wherever the layouts agree, and you must never change it. */
  readonly copy?: boolean;
}

/** A table as an apache-arrow Table, which by default has memory of its own. */
export function toArrow<R>(table: Table<R>, options: ToArrowOptions = {}): arrow.Table {
  checkTable('toArrow', table);
  checkOptions('toArrow', options, ['copy']);
  return new arrow.Table([...recordBatches(table, MOST_ROWS, options.copy === false ? undefined : copyChunk)]);
}
