// The writers take a history's keys and buckets without making their chunks. They must write what those would hold.
import { expect, test } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { toCsv, toParquet } from '../../../src/io/index.js';
import { csvPieces } from '../../../src/io/write/csv.js';
import { day, market } from '../../support/market.js';

const engine = new Engine({ threads: 1 });
const rows = Table.from(market({ series: 200, days: 900, rough: true }));
const prices = await engine.frames.bind('prices', rows, { id: 'id', time: 'date' });
await prices.upsert([
  { id: 'S0002', date: day(900), Close: 3 },
  { id: 'S0100a', date: day(900), Close: 4 },
]);

/** A history, and another whose columns are plain. A new `from` keeps the cache from giving one that was read. */
async function histories(from) {
  const formulas = { decile: 'DECILE(DIFF(Close))', rose: 'DIFF(Close) > 0' };
  const fresh = await engine.history(formulas, { from: day(from) });
  const other = await engine.history(formulas, { from: day(from), to: day(999) });
  return [fresh, Table.concat(other.schema, [other])];
}

test('writes the same Parquet', async () => {
  const [fresh, plain] = await histories(7);
  const write = async (table) => Buffer.from(await toParquet(table, { rowGroupSize: 9973 }));
  expect((await write(fresh)).equals(await write(plain))).toBe(true);
});

test('writes the same CSV', async () => {
  const [fresh, plain] = await histories(8);
  let text = '';
  for await (const piece of csvPieces(fresh, 1)) text += Buffer.from(piece);
  expect(text === toCsv(plain)).toBe(true);
});
