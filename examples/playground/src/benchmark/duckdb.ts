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

/** A file of this site, as a blob's address. DuckDB-wasm can fetch its own files, but then never reports a failure. */
async function download(url: string, type: string, onProgress: () => void): Promise<string> {
  const { ok, status, body } = await fetch(new URL(url, location.href));
  if (!ok || !body) throw new Error(`The server answered ${status}`);
  const watching = new TransformStream({
    transform(chunk, next) {
      onProgress();
      next.enqueue(chunk);
    },
  });
  return URL.createObjectURL(new Blob([await new Response(body.pipeThrough(watching)).blob()], { type }));
}

/** DuckDB-wasm, with the rows in a table of its own. Timed queries have no final sort. */
async function duckdb(columns: Columns, script: string, binary: string): Promise<Contender> {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(script));
  await database.instantiate(binary);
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

/** Downloads DuckDB-wasm, and gives a function that starts it. */
export async function downloadDuckdb(onProgress: () => void) {
  const script = await download(workerUrl, 'text/javascript', onProgress);
  const binary = await download(binaryUrl, 'application/wasm', onProgress);
  return (columns: Columns) => duckdb(columns, script, binary);
}
