import { allocate, allValid, type Chunk, isMissing, setMissing } from '../../../column/chunk.js';
import { firstRows, jointCodes } from '../../../column/codes.js';
import { Column } from '../../../column/column.js';
import type { DataType } from '../../../column/data-type.js';
import { DictionaryBuilder } from '../../../column/dictionary.js';
import { take, takeIntegers } from '../../../column/take.js';
import { inSlices, ready, type Work } from '../../../column/work.js';
import { flattenAll } from './columns.js';

/** A cell as its column stores it, except that text is itself. Null and NaN are missing. */
export type Stored = number | bigint | string | boolean | null;

/** A chunk with one computed cell for each row. */
export function* buildChunk(type: DataType, rows: number, cellAt: (row: number) => Stored): Work<Chunk> {
  const [values, dictionary] = [allocate(type, rows), new DictionaryBuilder()];
  let validity: Uint8Array | undefined;
  yield* inSlices(rows, (from, to) => {
    for (let row = from; row < to; row++) {
      const cell = cellAt(row);
      if (typeof cell === 'string') values[row] = dictionary.codeOf(cell);
      else if (cell !== null && !Number.isNaN(cell)) values[row] = cell as number;
      else if (type.kind === 'float') values[row] = Number.NaN;
      else setMissing((validity ??= allValid(rows)), row);
    }
  });
  return { values, validity, dictionary: type.kind === 'string' ? dictionary.strings : undefined };
}

/** Calls `map` once for each distinct combination of cells. A row with any missing cell is missing. */
export function* mapDistinct(
  columns: readonly Column[],
  type: DataType,
  map: (...cells: never[]) => Stored,
): Work<Column> {
  const chunks = yield* flattenAll(columns);
  const coded = yield* jointCodes(chunks, columns[0].length);
  const [firsts, places] = [yield* firstRows(coded), new Int32Array(coded.count)];
  const results = yield* buildChunk(type, firsts.length, (place) => {
    const row = firsts[place];
    places[coded.codes[row]] = place;
    if (chunks.some((chunk) => isMissing(chunk, row))) return null;
    return map(
      ...(chunks.map(({ values, dictionary }) => dictionary?.[values[row] as number] ?? values[row]) as never[]),
    );
  });
  const mapped: Chunk[] = [];
  yield* inSlices(coded.codes.length, (from, to) =>
    mapped.push(take(results, takeIntegers(places, coded.codes.subarray(from, to)), true)),
  );
  return new Column(type, mapped);
}

/** The same cells without a dictionary that dwarfs them, as a slice's can, so that later work need not go through it. */
export function compacted(column: Column): Work<Column> {
  const isBloated = column.chunks.some(({ dictionary }) => dictionary && dictionary.length > 2 * column.length + 64);
  return isBloated ? mapDistinct([column], column.type, (text: string) => text) : ready(column);
}
