import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, start, until } from './processes.mjs';

const CLI = join(import.meta.dirname, '../../dist/cli.js');
export const TOKEN = 'a-token-for-writing';
export const PRICES = { columns: { id: 'string', date: 'date', Close: 'float' }, id: 'id', time: 'date' };
export const dateOf = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);

/** `quantframe serve` with a port and a data folder that stay the same each time that it is started. */
export async function serverProcess(test, config) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'quantframe-')), await freePort()];
  const file = join(folder, 'config.json');
  const defaults = { port, data: 'data', writeToken: TOKEN, log: 'events', threads: 1 };
  const configure = (settings) => writeFileSync(file, JSON.stringify({ ...defaults, ...settings }));
  configure(config);
  let child;
  test.after(async () => {
    await child?.kill();
    rmSync(folder, { recursive: true });
  });
  const server = {
    url: `http://127.0.0.1:${port}`,
    configure,
    launch: () => (child = start(process.execPath, [CLI, 'serve', '--config', file])),
    async start() {
      let ended = false;
      server.launch().exited.then(() => (ended = true));
      await until('the server', () => ended || /^http/m.test(child.output()));
      if (ended) throw new Error(child.output());
      return server;
    },
    output: () => child.output(),
    kill: (signal) => child.kill(signal),
    signal: (signal) => process.kill(child.pid, signal),
  };
  return server;
}
