import { allocate, allValid, type Chunk, isMissing, isValid, setMissing } from '../chunk.js';
import { firstRows, jointCodes } from '../codes.js';
import { Column } from '../column.js';
import type { DataType } from '../data-type.js';
import { BOOLEAN } from '../data-type.js';
import { DictionaryBuilder } from '../dictionary.js';
import { flatten } from '../flatten.js';
import { ready, SLICE_ROWS, type Work } from '../work.js';
import { flattenAll } from './columns.js';
import { takeRows } from './take-rows.js';

/** A cell as its column stores it, except that text is itself. Null is missing. */
export type Stored = number | bigint | string | boolean | null;

/** A row of a chunk. */
function storedAt(chunk: Chunk, row: number): Stored {
  if (chunk.dictionary) return isValid(chunk.validity, row) ? chunk.dictionary[chunk.values[row] as number] : null;
  return isMissing(chunk, row) ? null : chunk.values[row];
}

/** How `mapDistinct` treats a function. */
export interface MapOptions {
  /** The texts that it gives for different cells differ, and so need not be compared. */
  readonly oneToOne?: boolean;
  /** It is given null for a missing cell. Otherwise a row with any missing cell is missing. */
  readonly seesMissing?: boolean;
}

/** Calls `map` once for each distinct combination of cells. One that can be slow gives work, and so pauses. */
export function* mapDistinct(
  columns: readonly Column[],
  type: DataType,
  map: (...cells: never[]) => Stored | Work<Stored>,
  { oneToOne, seesMissing }: MapOptions = {},
): Work<Column> {
  const chunks = yield* flattenAll(columns);
  const { codes, count } = yield* jointCodes(chunks, columns[0].length);
  const [firsts, cells] = [yield* firstRows({ codes, count }), chunks.map((): Stored => null) as never[]];
  const [values, texts] = [allocate(type, count), new DictionaryBuilder()];
  let validity: Uint8Array | undefined;
  const mapRow = (row: number): Stored | Work<Stored> => {
    for (let i = 0; i < chunks.length; i++) {
      cells[i] = storedAt(chunks[i], row) as never;
      if (cells[i] === null && !seesMissing) return null;
    }
    // Spreading the arguments costs more than most calls do.
    return cells.length === 1 ? map(cells[0]) : map(...cells);
  };
  const store = (code: number, cell: Stored): void => {
    if (typeof cell === 'string') values[code] = oneToOne ? texts.add(cell) : texts.codeOf(cell);
    else if (cell !== null) values[code] = (cell === true ? 1 : cell === false ? 0 : cell) as number;
    else if (type.kind === 'float') values[code] = Number.NaN;
    else setMissing((validity ??= allValid(count)), code);
  };
  for (let at = 0; at < firsts.length; at++) {
    if (at > 0 && at % SLICE_ROWS === 0) yield;
    const cell = mapRow(firsts[at]);
    store(codes[firsts[at]], typeof cell === 'object' && cell !== null ? yield* cell : cell);
  }
  const results = { values, validity, dictionary: type.kind === 'string' ? texts.strings : undefined };
  return yield* takeRows(new Column(type, [results]), [codes]);
}

/** The same cells without a dictionary that dwarfs them, as a slice's can, so that later work need not go through it. */
export function compacted(column: Column): Work<Column> {
  const isBloated = column.chunks.some(({ dictionary }) => dictionary && dictionary.length > 2 * column.length + 64);
  return isBloated ? mapDistinct([column], column.type, (text: string) => text, { oneToOne: true }) : ready(column);
}

/** Whether each cell is one of `cells`, which are of its type. */
export function areListed(column: Column, cells: Column): Work<Column> {
  const chunk = flatten(cells);
  const listed = new Set(Array.from({ length: cells.length }, (_, row) => storedAt(chunk, row)));
  // As in SQL, a value that is not listed might still be the one that is missing from the list.
  const unlisted = listed.has(null) ? null : false;
  return mapDistinct([column], BOOLEAN, (cell) => listed.has(cell) || unlisted);
}
