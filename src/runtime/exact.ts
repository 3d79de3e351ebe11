import { allValid, type Chunk, setMissing } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { BIGINT } from '../data/data-type.js';
import { halvesOf } from '../data/int64.js';
import { Table } from '../data/table.js';
import type { Plan } from '../plan/node.js';

/** The integers that have these nearest doubles and these low 32 bits. */
export function joinLowBits(nearest: Float64Array, low: Float64Array): Chunk {
  const values = new BigInt64Array(nearest.length);
  const halves = halvesOf(values);
  let validity: Uint8Array | undefined;
  for (let row = 0; row < values.length; row++) {
    halves[2 * row] = low[row];
    halves[2 * row + 1] = Math.round((nearest[row] - low[row]) / 2 ** 32);
    if (Number.isNaN(nearest[row])) setMissing((validity ??= allValid(values.length)), row);
  }
  return { values, validity };
}

/** Programs run on doubles, so an exact integer comes out as two columns. This makes each such pair one. */
export function withExactIntegers(table: Table, { outputs }: Plan): Table {
  const columns = new Map(table.columns);
  for (const { name, lowBitsOf } of outputs) {
    if (lowBitsOf === undefined) continue;
    const [nearest, low] = [lowBitsOf, name].map((part) =>
      table.column(part).chunks.map(({ values }) => values as Float64Array),
    );
    columns.set(
      lowBitsOf,
      new Column(
        BIGINT,
        nearest.map((values, chunk) => joinLowBits(values, low[chunk])),
      ),
    );
    columns.delete(name);
  }
  return columns.size === table.columns.size ? table : new Table(columns);
}
