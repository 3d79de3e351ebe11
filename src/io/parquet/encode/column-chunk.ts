import { giveBack } from '../../../data/buffers.js';
import { type Chunk, isValid } from '../../../data/chunk.js';
import type { Column } from '../../../data/column.js';
import { compareText } from '../../../data/dictionary.js';
import { QuantframeError } from '../../../errors/error.js';
import type { Runner } from '../../../runtime/runner.js';
import type { Job } from '../../../runtime/tasks/job.js';
import { asBytes } from '../../../wasm/bytes.js';
import { localRuntime } from '../../../wasm/load.js';
import { viewOf } from '../../input/source.js';
import { type TaskCells, taskCells } from '../../write/task-cells.js';
import { ENCODE_TASK, type EncodedChunk, type EncodeTask } from './encode-task.js';
import { encodePage } from './pages.js';

/** Longer strings are left out of the statistics, since every reader loads those whole. */
const LONGEST_BOUND = 256;

const encoder = new TextEncoder();

/** Where and how column chunks are encoded. */
export interface EncodeOptions {
  readonly runner: Runner;
  readonly isCompressed: boolean;
  readonly signal?: AbortSignal;
}

function toMilliseconds({ values, validity }: Chunk): BigInt64Array {
  return (values as BigInt64Array).map((seconds, row) => {
    const milliseconds = 1000n * seconds;
    if (BigInt.asIntN(64, milliseconds) === milliseconds || !isValid(validity, row)) return milliseconds;
    throw new QuantframeError(
      'BAD_INPUT',
      `A time of ${seconds} seconds is beyond the milliseconds that Parquet can hold.`,
    );
  });
}

/** Cells as their task takes them: in milliseconds for seconds, and as integers for booleans. */
function bytesOf({ type }: Column, cells: TaskCells): Uint8Array {
  if (type.kind === 'timestamp' && type.unit === 's') return asBytes(toMilliseconds(cells));
  return asBytes(type.kind === 'boolean' ? new Int32Array(cells.values as Uint8Array) : cells.values);
}

function stringDictionary(
  strings: readonly string[],
  isCompressed: boolean,
): Pick<EncodedChunk, 'dictionaryPage' | 'bounds'> {
  const bytes = new Uint8Array(strings.reduce((sum, text) => sum + 4 + 3 * text.length, 0));
  const view = viewOf(bytes);
  let end = 0;
  let [least, greatest] = [strings[0], strings[0]];
  for (const text of strings) {
    const { written } = encoder.encodeInto(text, bytes.subarray(end + 4));
    view.setUint32(end, written, true);
    end += 4 + written;
    if (compareText(text, least) < 0) least = text;
    if (compareText(text, greatest) > 0) greatest = text;
  }
  const content = { kind: 'dictionary', count: strings.length, bytes: bytes.subarray(0, end) } as const;
  // A lone surrogate is written as U+FFFD, which has another place in the order.
  const hasBounds =
    Math.max(least.length, greatest.length) <= LONGEST_BOUND && !strings.some((text) => /\p{Surrogate}/u.test(text));
  return {
    dictionaryPage: encodePage(localRuntime(), content, isCompressed),
    bounds: hasBounds ? [encoder.encode(least), encoder.encode(greatest)] : undefined,
  };
}

/** One column of one row group, which has at least one row. No string of another row is written with it. */
export function encodeColumnChunk(
  column: Column,
  { from, rows }: { from: number; rows: number },
  { runner, isCompressed, signal }: EncodeOptions,
): Promise<EncodedChunk> {
  return runner.retrying(async () => {
    const input = taskCells(column, from, rows);
    const { packed, validity = new Uint8Array(), dictionary = [] } = input;
    const cells = bytesOf(column, input);
    const job: Job<EncodeTask, EncodedChunk> = {
      kind: ENCODE_TASK,
      task: { kind: column.type.kind, rows, isCompressed },
      buffers: [
        { length: cells.length, values: cells, packed },
        { length: validity.length, values: validity },
      ],
    };
    await runner.run([job], signal);
    giveBack([job.buffers[0].values as Uint8Array]);
    const { usedCodes, ...encoded } = job.result as EncodedChunk;
    if (!usedCodes) return encoded;
    return {
      ...encoded,
      ...stringDictionary(
        Array.from(usedCodes, (code) => dictionary[code]),
        isCompressed,
      ),
    };
  });
}
