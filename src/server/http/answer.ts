import { Table } from '../../data/table.js';
import { JSON_CELLS, jsonChunks } from '../../io/write/json.js';
import { type Limits, pastLimit } from '../limits.js';
import { ARROW_TYPE, JSON_TYPE, toJsonText } from './exchange.js';

/** A table up to this size is encoded in one go, in a few milliseconds. */
const SMALL_CELLS = 30_000;

/** JavaScript reads every JSON number as a double, so larger integers go as text, as RFC 7493 advises. */
const EXACT_CELLS = {
  ...JSON_CELLS,
  bigint: (value: bigint): string => (Number.isSafeInteger(Number(value)) ? `${value}` : `"${value}"`),
};

/** An answer that is encoded whole, and so can be sent again. */
export interface Answer {
  readonly epoch: number;
  readonly type: string;
  readonly bytes: Uint8Array;
}

/** An answer that is encoded as the client reads it. */
export interface LongAnswer {
  readonly epoch: number;
  readonly type: string;
  readonly table: Table<unknown>;
  readonly pieces: Iterable<string> | AsyncIterable<Uint8Array>;
}

/** The text of `{ epoch, rows }`. */
export function* rowsJson(epoch: number, table: Table<unknown>): Generator<string> {
  let head = `{"epoch":${epoch},"rows":`;
  for (const piece of jsonChunks(table, EXACT_CELLS)) {
    yield head + piece;
    head = '';
  }
  yield '}\n';
}

/** The text of a table's rows, on one line. */
export function rowsText(table: Table<unknown>): string {
  return [...jsonChunks(table, EXACT_CELLS)].join('').replaceAll('\n', '');
}

/** Rows times columns. */
export function cellsOf(table: Table<unknown>): number {
  return table.numRows * table.columns.size;
}

/** Refuses a table past the limit, and gives the number of its cells. */
export function checkCells(table: Table<unknown>, limits: Limits): number {
  const cells = cellsOf(table);
  if (cells <= limits.resultCells) return cells;
  throw pastLimit('RESULT_TOO_LARGE', `The result has ${cells} cells. Ask for fewer`, limits, 'resultCells');
}

/** Encodes what a processor returned. */
export async function encode(
  result: unknown,
  epoch: number,
  arrow: boolean,
  limits: Limits,
): Promise<Answer | LongAnswer> {
  if (!(result instanceof Table)) {
    return { epoch, type: JSON_TYPE, bytes: Buffer.from(`{"epoch":${epoch},"result":${toJsonText(result)}}\n`) };
  }
  const small = checkCells(result, limits) <= SMALL_CELLS;
  if (!arrow) {
    const pieces = rowsJson(epoch, result);
    return {
      epoch,
      type: JSON_TYPE,
      ...(small ? { bytes: Buffer.from([...pieces].join('')) } : { pieces, table: result }),
    };
  }
  const { toArrowIpc, toArrowStream } = await import('../../io/arrow/write.js');
  const body = small
    ? { bytes: toArrowIpc(result, { format: 'stream' }) }
    : { pieces: toArrowStream(result), table: result };
  return { epoch, type: ARROW_TYPE, ...body };
}
