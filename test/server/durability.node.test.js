import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Table } from '../../src/index.js';
import { toArrowIpc } from '../../src/io/index.js';
import { Journal } from '../../src/server/storage/journal.js';
import { pack, seal } from '../../src/server/storage/record.js';
import { bar, EMPTY, temporary, writable } from './serving.js';

const ROWS = '/frames/prices/rows';
const ALL = { history: true };
const loadedFrom = ({ logs }) => logs.find(({ event }) => event === 'dataset').from;

/** The folder as a crash would leave it now. */
function copyOf(folder) {
  const copy = temporary();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** A folder with two rows in its checkpoint, and a third and a function in its journal alone. */
async function crashed() {
  const data = temporary();
  const first = await writable({ data });
  await first.write(ROWS, [bar('A', 1, 1), bar('A', 2, 2), bar('A', 9, 9)]);
  await first.write(ROWS, { delete: [{ id: 'A', date: '2024-01-09' }] });
  await first.close();
  const second = await writable({ data });
  await vi.waitUntil(() => second.logs.some(({ event }) => event === 'checkpoint'), 10_000);
  await second.write('/functions', { definition: 'TWICE(x) = 2 * x' });
  const { epoch } = await second.write(
    ROWS,
    toArrowIpc(Table.from({ id: ['A'], date: [new Date('2024-01-03')], Close: [3] })),
  );
  return { data: copyOf(data), epoch };
}

describe('a restart', () => {
  it('has every acknowledged write, from the checkpoint and the journal, at a later epoch', async () => {
    const { data, epoch } = await crashed();
    const server = await writable({ data });
    expect([loadedFrom(server), await server.values('TWICE(Close)', ALL)]).toEqual(['checkpoint', [2, 4, 6]]);
    expect((await server.ask('/ready')).epoch).toBeGreaterThan(epoch);
    await server.close();
    expect(readdirSync(data).filter((file) => file.endsWith('.frame'))).toHaveLength(1);
    rmSync(join(data, 'checkpoint'));
    expect(await (await writable({ data })).values('TWICE(Close)', ALL)).toEqual([2, 4, 6]);
  });

  it('never uses an epoch again, even one that no write made', async () => {
    const data = temporary();
    const { engine, ask, logs } = await writable({ data });
    await vi.waitUntil(() => logs.some(({ event }) => event === 'checkpoint'), 10_000);
    engine.functions.bind('F(x) = x');
    const { epoch } = await ask('/functions');
    expect((await (await writable({ data: copyOf(data) })).ask('/functions')).epoch).toBeGreaterThan(epoch);
  });

  it('opens a stored folder of format 1', async () => {
    const server = await writable({ data: copyOf(join(import.meta.dirname, 'format-1')) });
    expect([loadedFrom(server), await server.values('TWICE(Close)', ALL)]).toEqual(['checkpoint', [2, 4, 6]]);
  });

  it('puts acknowledged writes on top of files that have changed', async () => {
    const [data, file] = [temporary(), join(temporary(), 'A.csv')];
    const options = { data, datasets: { prices: { files: [file] } } };
    writeFileSync(file, 'date,Close\n2024-01-01,1\n2024-01-02,2\n');
    const first = await writable(options);
    await first.write(ROWS, [bar('A', 2, 20)]);
    await first.close();
    const second = await writable(options);
    await second.close();
    appendFileSync(file, '2024-01-03,3\n');
    const third = await writable(options);
    expect([second, third].map(loadedFrom)).toEqual(['checkpoint', 'source']);
    expect(await third.values('Close', ALL)).toEqual([1, 20, 3]);
  });

  it('keeps the rows of a dataset that was left out for a time', async () => {
    const { data } = await crashed();
    await (await writable({ data, datasets: { other: EMPTY } })).close();
    expect(await (await writable({ data })).values('TWICE(Close)', ALL)).toEqual([2, 4, 6]);
  });

  it('drops a last record that was cut short, and goes on after it', async () => {
    const { data } = await crashed();
    const whole = readFileSync(join(data, 'journal'));
    for (const length of [5, 30]) {
      const copy = copyOf(data);
      writeFileSync(join(copy, 'journal'), Buffer.concat([whole, seal(Buffer.alloc(50)).subarray(0, length)]));
      const server = await writable({ data: copy });
      await server.write(ROWS, [bar('A', 4, 4)]);
      await server.close();
      rmSync(join(copy, 'checkpoint'));
      expect(await (await writable({ data: copy })).values('Close', ALL)).toEqual([1, 2, 3, 4]);
    }
  });
});

describe('a journal', () => {
  const isShort = ({ logs }) => logs.some(({ shortenedTo }) => shortenedTo);
  const padded = (rows) => JSON.stringify(rows).padEnd(100_000);

  it('drops overwritten writes, and still gives every other over changed files and a left-out dataset', async () => {
    const [data, file] = [temporary(), join(temporary(), 'A.csv')];
    const prices = { files: [file] };
    const other = { ...EMPTY, columns: { id: 'string', date: 'date', Size: 'float' } };
    const size = (Size) => [{ id: 'A', date: '2024-01-01', Size }];
    writeFileSync(file, 'date,Close,Open\n2024-01-01,1,1\n2024-01-02,2,2\n2024-01-03,3,3\n');
    const first = await writable({ data, datasets: { prices, other } });
    await first.write('/functions', { definition: 'TWICE(x) = 2 * x' });
    await first.write(ROWS, { delete: [{ id: 'A', date: '2024-01-01' }] });
    await first.write(ROWS, [{ id: 'A', date: '2024-01-03', Open: 30 }]);
    await first.write('/frames/other/rows', size(1));
    await first.close();
    const second = await writable({ data, datasets: { prices, other } });
    await vi.waitUntil(() => second.logs.some(({ event }) => event === 'checkpoint'), 10_000);
    await second.write('/frames/other/rows', size(2));

    const folder = copyOf(data);
    const third = await writable({ data: folder, datasets: { prices }, checkpointSeconds: 0.02 });
    let [close, epoch] = [0, 0];
    for (let after = 0; after < 3; after += Number(isShort(third))) {
      ({ epoch } = await third.write(ROWS, padded([bar('A', 2, ++close), bar('A', 3, close)])));
    }
    await third.close();
    expect(statSync(join(folder, 'journal')).size).toBeLessThan((close - 8) * 100_000);

    const restarted = async (harm) => {
      const copy = copyOf(folder);
      harm(copy);
      const server = await writable({ data: copy, datasets: { prices, other } });
      expect((await server.ask('/ready')).epoch).toBeGreaterThan(epoch);
      return Promise.all(['TWICE(Close)', 'Open', 'Size'].map((formula) => server.values(formula, ALL)));
    };
    const expected = [[2 * close, 2 * close], [2, 30], [2]];
    expect(await restarted(() => {})).toEqual(expected);
    expect(await restarted((copy) => rmSync(join(copy, 'checkpoint')))).toEqual(expected);
    writeFileSync(file, 'date,Close,Open\n2024-01-01,1,1\n2024-01-02,2,22\n2024-01-03,3,33\n');
    expect(await restarted(() => {})).toEqual([expected[0], [22, 30], [2]]);
  });

  it('keeps what is appended while it is being shortened', async () => {
    const path = join(temporary(), 'journal');
    const journal = await Journal.open(path);
    const texts = async (records) => {
      const found = [];
      for await (const { content } of records) found.push(String(content));
      return found;
    };
    await journal.append([Buffer.from('dropped')]);
    const kept = new Map([[journal.size, 4]]);
    await journal.append([Buffer.from('kept')]);
    const [end, added] = [journal.size, []];
    let done = false;
    const shortened = journal.shorten(end, kept, new AbortController().signal).then(() => (done = true));
    for (let last = false; !last; ) {
      last = done;
      await journal.append([Buffer.from(added[added.push(`added ${added.length}`) - 1])]);
    }
    await shortened;
    await journal.close();
    const again = await Journal.open(path);
    onTestFinished(() => again.close());
    expect([await texts(again.recover(0, end)), await texts(again.recover(end, end))]).toEqual([
      ['kept', ...added],
      added,
    ]);
  });
});

describe('a write', () => {
  it('applies whole or not at all, and leaves no trace if it is refused', async () => {
    const data = temporary();
    const { write, values, close } = await writable({ data });
    const [bad, good] = await Promise.all([
      write(ROWS, [bar('A', 1, 1), bar('A', 2, 'x')]),
      write(ROWS, bar('B', 1, 2)),
    ]);
    expect([bad.status, good.status, await values('Close', ALL)]).toEqual([400, 200, [2]]);
    expect((await write('/functions', { definition: 'RSI(x) = x' })).status).toBe(409);
    expect((await write('/frames/price/rows', [])).error.message).toMatch(/Did you mean prices/);
    await close();
    rmSync(join(data, 'checkpoint'));
    expect(await (await writable({ data })).values('Close', ALL)).toEqual([2]);
  });

  it('is neither acknowledged nor shown until it is flushed, nor ever if the disk fails', async () => {
    const { write, values, ask } = await writable();
    await write(ROWS, [bar('A', 1, 1)]);
    const file = await open(import.meta.filename);
    let fail;
    const flush = vi
      .spyOn(Object.getPrototypeOf(file), 'datasync')
      .mockReturnValue(new Promise((_, no) => (fail = no)));
    onTestFinished(() => flush.mockRestore());
    await file.close();
    const answer = write(ROWS, [bar('A', 1, 2)]);
    await vi.waitUntil(() => flush.mock.calls.length);
    expect(await values('Close')).toEqual([1]);
    fail(new Error('No space left.'));
    expect((await answer).code).toBe('OUTCOME_UNKNOWN');
    expect([(await write(ROWS, [])).status, (await ask('/ready')).status]).toEqual([503, 503]);
    expect(await values('Close + 0')).toEqual([1]);
  });
});

describe('a folder', () => {
  it('is refused, by the name of the file, if a file is changed, cut or missing', async () => {
    const { data } = await crashed();
    const flip = (share) => (path) => {
      const bytes = readFileSync(path);
      bytes[Math.floor(share * (bytes.length - 1))] ^= 1;
      writeFileSync(path, bytes);
    };
    for (const file of readdirSync(data)) {
      const harms = [flip(0), flip(0.9), flip(1), (path) => truncateSync(path, 100), (path) => truncateSync(path, 0)];
      for (const harm of file === 'checkpoint' ? harms : [...harms, rmSync]) {
        const path = join(copyOf(data), file);
        harm(path);
        const message = expect.stringContaining(`${path} is damaged`);
        await expect(writable({ data: join(path, '..') })).rejects.toMatchObject({ code: 'DAMAGED_FILE', message });
      }
    }
  });

  it.each(['journal', 'checkpoint'])('is refused if its %s is in a later format', async (file) => {
    const data = temporary();
    writeFileSync(join(data, file), seal(pack({ format: 2 })));
    await expect(writable({ data })).rejects.toThrow(/is in format 2. This version reads format 1/);
  });

  it('is for one server at a time', async () => {
    const data = temporary();
    await writable({ data });
    await expect(writable({ data })).rejects.toMatchObject({ code: 'FOLDER_IN_USE' });
  });
});
