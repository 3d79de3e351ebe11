import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { serve } from '../../src/server/index.js';

export const TOKEN = 'a-token-for-reading';
export const WRITE_TOKEN = 'a-token-for-writing';
export const EMPTY = { columns: { id: 'string', date: 'date', Close: 'float' }, id: 'id', time: 'date' };
export const bar = (id, day, Close) => ({ id, date: `2024-01-${String(day).padStart(2, '0')}`, Close });

/** A folder that lasts for one test. */
export function temporary() {
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A server for one test. `ask` posts if it is given a body, and `write` does so with the write token. */
export async function serving(options = {}) {
  const logs = [];
  const server = await serve({ port: 0, log: (record) => logs.push(record), ...options });
  onTestFinished(() => server.close());
  const ask = async (path, sent, init = {}) => {
    const body = typeof sent === 'string' || sent instanceof Uint8Array ? sent : JSON.stringify(sent);
    const response = await fetch(server.url + path, { method: sent === undefined ? 'GET' : 'POST', body, ...init });
    const json = response.headers.get('content-type') === 'application/json' && (await response.json());
    return { status: response.status, response, ...json, code: json.error?.code };
  };
  const write = (path, body) => ask(path, body, { headers: { authorization: `Bearer ${WRITE_TOKEN}` } });
  const values = async (formula, rest) => (await ask('/query', { formula, ...rest })).rows.map(({ value }) => value);
  const metrics = async () => (await ask('/metrics')).response.text();
  return { ...server, logs, ask, write, values, metrics };
}

/** A server that takes writes to an empty frame, `prices`. */
export function writable(options = {}) {
  return serving({
    data: options.data ?? temporary(),
    writeToken: WRITE_TOKEN,
    datasets: { prices: EMPTY },
    ...options,
  });
}

/** A processor that waits until it is let go, with what its calls were given. */
export function stalling(rest = {}) {
  let go;
  const [calls, gone] = [[], new Promise((resolve) => (go = resolve))];
  const run = async (_, context) => {
    calls.push(context);
    await gone;
    return 'done';
  };
  return { calls, go, processor: { request: { type: 'object' }, run, ...rest } };
}
