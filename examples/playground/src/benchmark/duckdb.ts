import { AsyncDuckDB, VoidLogger } from '@duckdb/duckdb-wasm';
import workerUrl from '@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url';
import binaryUrl from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { Table } from 'quantframe';
import { toArrowIpc } from 'quantframe/io';
import type { Columns, Contender, Job } from './jobs';

const SERIES = 'PARTITION BY id ORDER BY date';
const decile = (x: string): string => `ntile(10) OVER (PARTITION BY date ORDER BY ${x} DESC)`;

/** Each query's value, and where it reads from. No window function can carry RSI's smoothing from row to row. */
const QUERIES: Partial<Record<Job, [value: string, from: string]>> = {
  'Deciles of a 20-day return': [
    `CASE WHEN x IS NOT NULL THEN ${decile('x')} END`,
    `(SELECT id, date, 100 * (Price / lag(Price, 20) OVER (${SERIES}) - 1) AS x FROM prices)`,
  ],
  'Deciles of price': [decile('Price'), 'prices'],
  'A 20-day average': [`CASE WHEN date >= 19 THEN avg(Price) OVER (${SERIES} ROWS 19 PRECEDING) END`, 'prices'],
};

/** DuckDB-wasm, with the rows in a table of its own. Its files come from this site. Timed queries have no final sort. */
export async function duckdb(columns: Columns): Promise<Contender> {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(new URL(workerUrl, location.href)));
  await database.instantiate(new URL(binaryUrl, location.href).href);
  const connection = await database.connect();
  await connection.query('SET autoinstall_known_extensions = false; SET autoload_known_extensions = false');
  await connection.insertArrowFromIPCStream(toArrowIpc(Table.from(columns), { format: 'stream' }), { name: 'prices' });
  return {
    attempt(job) {
      const [value, from] = QUERIES[job] ?? [];
      if (!value) return undefined;
      const sql = `SELECT (${value})::DOUBLE AS value FROM ${from}`;
      return {
        run: () => connection.query(sql),
        values: async () => [...((await connection.query(`${sql} ORDER BY id, date`)).getChildAt(0) ?? [])],
      };
    },
    close: () => database.terminate(),
  };
}
