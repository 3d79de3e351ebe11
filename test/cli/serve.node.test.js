import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { workspace } from './cli.js';

const { start, run } = workspace({
  'A.csv': 'Date,Adj Close\n2024-01-01,1\n2024-01-02,3\n',
  'B.csv': 'Date,Adj Close\n2024-01-01,4\n2024-01-02,2\n',
  'wrong.json': '{ "limits": { "queue": 0 } }',
});

it('serves files with no configuration, as query reads them, until it is told to stop', async () => {
  const flags = ['A.csv', 'B.csv', '--let', 'Price = `Adj Close`'];
  const child = start(['serve', ...flags, '--port', '0']);
  onTestFinished(() => child.kill('SIGKILL'));
  const [log, [url]] = [text(child.stderr), await once(child.stdout, 'data')];
  const response = await fetch(`${String(url).trim()}/query`, { method: 'POST', body: '{"formula":"RANK(Price)"}' });
  const { stdout } = await run(['query', 'RANK(Price)', ...flags, '--format', 'json']);
  expect(await response.json()).toEqual({ epoch: 1, rows: JSON.parse(stdout) });
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
  const events = (await log)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).event);
  expect(events).toEqual(['dataset', 'ready', 'request', 'closed']);
});

it.each([
  [[], /name the files/],
  [['A.csv', '--host', '0.0.0.0'], /needs a token/],
  [['--config', 'wrong.json'], /^quantframe: wrong.json: limits.queue must be at least 1.\n$/],
  [['C.csv', '--port', '0'], /C.csv/],
])('does not start with %j', async (args, message) => {
  const { code, stdout, stderr } = await run(['serve', ...args]);
  expect([code > 0, stdout, stderr]).toEqual([true, '', expect.stringMatching(message)]);
});
