import { appendFileSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fileStore, MemoryStream } from '../../src/io/index.js';
import { pack, seal } from '../../src/server/storage/record.js';
import { bar, EMPTY, temporary, writable } from './serving.js';

const ROWS = '/frames/prices/rows';
const ALL = { history: true };

/** Writes a one-row file that always has the same size and time of modification. */
function writePrices(file, close) {
  writeFileSync(file, `id,date,Close\nA,2024-01-01,${close}\n`);
  utimesSync(file, 0, 0);
}

/** The options of a stopped server whose file has a close of 1, and which took a write of a second row. */
async function stopped(rest = {}) {
  const file = join(temporary(), 'prices.csv');
  writePrices(file, 1);
  const prices = { files: [file], id: 'id', time: 'date' };
  const options = { data: temporary(), datasets: { prices }, ...rest };
  const server = await writable(options);
  await server.write(ROWS, [bar('A', 2, 2)]);
  await server.close();
  return { file, prices, options, journal: join(options.data, 'journal') };
}
const closesOf = async (options) => {
  const { values, close } = await writable(options);
  return values('Close', ALL).finally(close);
};

describe('a change of configuration', () => {
  it.each([{ refresh: 1000 }, { storage: 'read-through' }, { subset: 'Close > 0' }])(
    'is refused if %j would hide writes, and both remedies work',
    async (setting) => {
      const { prices, options } = await stopped();
      const changed = { ...prices, ...setting };
      const refusal = /prices has acknowledged writes.*Take that setting out, or give the dataset a new name/;
      await expect(writable({ ...options, datasets: { prices: changed } })).rejects.toThrow(refusal);
      expect(await closesOf({ ...options, datasets: { renamed: changed } })).toEqual([1]);
      await expect(writable({ ...options, datasets: { prices: changed } })).rejects.toThrow(refusal);
      expect(await closesOf(options)).toEqual([1, 2]);
    },
  );

  it('says how to get back the writes of a dropped column', async () => {
    const { options } = await stopped();
    const prices = { ...EMPTY, columns: { id: 'string', date: 'date', Closed: 'float' } };
    await expect(writable({ ...options, datasets: { prices } })).rejects.toThrow(
      /A write to prices .* column Close, .* Give the dataset its old columns .* Do not delete/,
    );
    expect(await closesOf(options)).toEqual([1, 2]);
  });

  it.each([true, false])('says how to get back a function that has lost another (checkpoint: %s)', async (kept) => {
    const options = { data: temporary(), functions: ['F(x) = x'] };
    const first = await writable(options);
    await first.write('/functions', { definition: 'G(x) = F(x)' });
    await first.close();
    if (!kept) rmSync(join(options.data, 'checkpoint'));
    await expect(writable({ data: options.data })).rejects.toThrow(/G\(x\) = F\(x\) .*no function F\. Put what it/);
    expect((await (await writable(options)).ask('/functions')).functions.at(-1).name).toBe('G');
  });

  it('puts its functions before posted ones, which it neither loses nor lets a client put back', async () => {
    const { options } = await stopped();
    const first = await writable(options);
    await first.write('/functions', { definition: 'F(x) = 10 * x' });
    await first.close();
    const second = await writable({ ...options, functions: ['f(x) = -x'] });
    const refused = await second.write('/functions', { definition: 'F(x) = 0', replace: true });
    expect([refused.status, await second.values('F(Close)')]).toEqual([409, [-2]]);
    expect(second.logs).toContainEqual(expect.objectContaining({ event: 'function', level: 'error', name: 'F' }));
    await second.close();
    expect(await (await writable(options)).values('F(Close)')).toEqual([20]);
  });

  it('is refused if it has a transformChange that would never run', async () => {
    const prices = { ...EMPTY, transformChange: (change) => change };
    await expect(writable({ datasets: { prices } })).rejects.toThrow(/datasets.prices: transformChange .* stream/);
  });
});

describe('a corrected file of the same size and time', () => {
  it('is read again at a restart', async () => {
    const { file, options } = await stopped();
    writePrices(file, 7);
    expect(await closesOf(options)).toEqual([7, 2]);
  });

  it('is not passed over behind a stream', async () => {
    const { file, prices } = await stopped();
    const options = { data: temporary(), datasets: { prices: { ...prices, stream: new MemoryStream() } } };
    await closesOf(options);
    writePrices(file, 7);
    await expect(writable(options)).rejects.toMatchObject({ code: 'OTHER_SOURCE' });
  });

  it('is a new version of its store', async () => {
    const { file } = await stopped();
    const store = fileStore(file);
    const { version } = await store.head();
    writePrices(file, 7);
    expect((await store.head()).version).not.toBe(version);
  });
});

describe('after a power cut', () => {
  const record = seal(pack({ kind: 'rows', frame: 'prices', epoch: 9 }, Buffer.alloc(2000, ' ')));
  const tornAtSector = (size) => Buffer.from(record).fill(0, 1024 - (size % 512));

  it.each([
    ['a few zeros', () => Buffer.alloc(12)],
    ['many zeros', () => Buffer.alloc(200_000)],
    ['a record whose last sectors are zeros', tornAtSector],
  ])('a journal that ends in %s opens, and takes more writes', async (_, tailAfter) => {
    const { options, journal } = await stopped();
    appendFileSync(journal, tailAfter(readFileSync(journal).length));
    const server = await writable(options);
    await server.write(ROWS, [bar('A', 3, 3)]);
    await server.close();
    rmSync(join(options.data, 'checkpoint'));
    expect(await closesOf(options)).toEqual([1, 2, 3]);
  });

  it('zeros before a whole record, or in place of acknowledged ones, are damage', async () => {
    const { options, journal } = await stopped();
    const whole = readFileSync(journal);
    const last = whole.indexOf('{"kind":"rows"') - 12;
    for (const bytes of [Buffer.concat([whole, Buffer.alloc(1024), record]), Buffer.from(whole).fill(0, last)]) {
      writeFileSync(journal, bytes);
      await expect(writable(options)).rejects.toThrow(/journal is damaged.*do not delete it/);
      expect(readFileSync(journal)).toEqual(bytes);
    }
  });

  it('the journal is not truncated through its handle, which Windows refuses', async () => {
    const { options, journal } = await stopped();
    appendFileSync(journal, record.subarray(0, 30));
    const file = await open(journal);
    const prototype = Object.getPrototypeOf(file);
    await file.close();
    const refusing = vi.spyOn(prototype, 'truncate').mockRejectedValue(new Error('EPERM'));
    onTestFinished(() => refusing.mockRestore());
    expect(await closesOf(options)).toEqual([1, 2]);
  });

  it('a damaged frame file has a remedy that loses nothing', async () => {
    const { options } = await stopped();
    const frame = readdirSync(options.data).find((name) => name.endsWith('.frame'));
    truncateSync(join(options.data, frame), 20);
    await expect(writable(options)).rejects.toThrow(/\.frame is damaged.*Delete only the file checkpoint/);
    rmSync(join(options.data, 'checkpoint'));
    expect(await closesOf(options)).toEqual([1, 2]);
  });
});
