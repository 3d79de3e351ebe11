import { uninitialized } from '../../data/buffers.js';
import { readBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { codedCells } from './coded-cells.js';
import { type ColumnStyle, type Spelling, spellerFor } from './spelling.js';
import type { TaskCells } from './task-cells.js';

/** One column of a batch of rows. Its dictionary may be only a part of the column's, from `firstCode` on. */
export interface BatchCells extends TaskCells {
  readonly firstCode?: number;
}

const encoder = new TextEncoder();

/** Puts texts end to end in scratch memory. Gives the address of a list of where each begins, and where the last ends. */
function placeTexts(runtime: Runtime, texts: readonly string[]): number {
  const joined = texts.join('');
  const starts = runtime.reserve(4 * (texts.length + 1));
  let at = runtime.reserve(3 * joined.length);
  const { u8, i32 } = runtime;
  const isAscii = encoder.encodeInto(joined, u8.subarray(at, at + 3 * joined.length)).written === joined.length;
  for (let i = 0; i < texts.length; i++) {
    i32[starts / 4 + i] = at;
    at += isAscii ? texts[i].length : encoder.encodeInto(texts[i], u8.subarray(at, at + 3 * texts[i].length)).written;
  }
  i32[starts / 4 + texts.length] = at;
  return starts;
}

/** A batch of one or more rows as UTF-8, in `spare` if that is long enough. */
export function joinRows(
  runtime: Runtime,
  batch: readonly BatchCells[],
  styles: readonly ColumnStyle[],
  spelling: Spelling,
  spare?: Uint8Array,
): Uint8Array {
  return runtime.scoped(() => {
    const rows = batch[0].values.length;
    let length = 0;
    const addresses = batch.flatMap((cells, i) => {
      const { prefix, suffix, missing = spelling.missing } = styles[i];
      const { dictionary, firstCode = 0 } = cells;
      const { codes, values } = codedCells(runtime, cells);
      const spell = dictionary
        ? (code: number) => spelling.text(dictionary[code - firstCode])
        : spellerFor(styles[i], spelling);
      const starts = placeTexts(
        runtime,
        values.map((value) => prefix + (value === null ? missing : spell(value as never)) + suffix),
      );
      length += runtime.kernel('measureCells')(starts, codes, rows);
      return [codes, starts];
    });
    const columns = runtime.place(Int32Array.from(addresses));
    const out = runtime.reserve(length);
    runtime.kernel('joinCells')(columns, batch.length, rows, out);
    const bytes = spare && spare.length >= length ? spare.subarray(0, length) : new Uint8Array(uninitialized(length));
    readBytes(runtime, out, bytes);
    return bytes;
  });
}
