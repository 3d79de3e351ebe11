import { EventEmitter, once } from 'node:events';
import { expect, it, vi } from 'vitest';
import { MemoryStream } from '../../../src/io/index.js';
import { bar, EMPTY, serving } from '../serving.js';

/** A shared log in memory, which fails while it is `down`. */
function memoryLog() {
  const [entries, events] = [[], new EventEmitter()];
  const log = {
    down: false,
    open: async () => 'log',
    close: async () => {},
    async append(_, content) {
      if (!log.down) entries.push({ position: entries.length, content });
      events.emit('change');
      if (log.down) throw new Error('The log is away.');
    },
    async *follow(from, signal) {
      for (let next = from; ; ) {
        if (log.down) throw new Error('The log is away.');
        if (next < entries.length) yield entries.slice(next, (next = entries.length));
        else await once(events, 'change', { signal });
      }
    },
  };
  return log;
}

it('says that a frame is stale while its messages wait for a shared log that is away, and then catches up', async () => {
  const log = memoryLog();
  const stream = Object.assign(new MemoryStream(), { sharedLog: () => log });
  const { ask, values } = await serving({ datasets: { prices: { ...EMPTY, stream } } });
  const stale = async () => (await ask('/frames')).frames[0].stale;
  log.down = true;
  stream.publish({ upsert: [bar('A', 1, 1)] });
  expect(await vi.waitUntil(stale, 10_000)).toMatch(/The log is away/);
  log.down = false;
  await vi.waitUntil(async () => (await values('Close')).length > 0, 10_000);
  expect([await values('Close'), await stale()]).toEqual([[1], false]);
});
