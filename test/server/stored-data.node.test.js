import { cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DataFrame, Engine } from '../../src/index.js';
import { MemoryStream, restoreGeneration } from '../../src/io/index.js';
import { ServerState } from '../../src/server/state/server-state.js';
import { CHANGES, COLUMNS, DATASET, FUNCTIONS, RATES_CSV, rowsAfter } from './generated-rows.js';
import { temporary, writable } from './serving.js';

const STORED = join(import.meta.dirname, 'generated-by-0.1.0');
const FIELDS = Object.keys(COLUMNS).slice(2);
const ROWS = rowsAfter(CHANGES);

async function expectEveryRow(engine) {
  const read = (name, value) =>
    value === null ? null : ({ date: new Date(value), timestamp: new Date(value) }[COLUMNS[name]] ?? value);
  for (const name of FIELDS.filter((field) => field !== 'Trade')) {
    const expected = ROWS.map((row) => ({ id: row.id, time: new Date(row.day), value: read(name, row[name]) }));
    expect((await engine.history(name, { frame: 'trades' })).toRows()).toEqual(expected);
  }
  // A formula may round a 64-bit integer. Writing a cell that is there already, to the last digit, makes no epoch.
  const frame = engine.frames.lookup('trades');
  const { epoch } = frame.generation;
  expect(await frame.upsert(ROWS)).toBe(epoch);
  expect(await frame.upsert([{ ...ROWS[1], Trade: BigInt(ROWS[1].Trade) + 1n }])).toBe(epoch + 1);
}

describe('what version 0.1.0 stored', () => {
  function copied() {
    const [data, rates] = [temporary(), join(temporary(), 'rates.csv')];
    cpSync(join(STORED, 'data'), data, { recursive: true });
    writeFileSync(rates, RATES_CSV);
    utimesSync(rates, 0, 0);
    const seeded = { files: [rates], stream: new MemoryStream() };
    return { data, datasets: { trades: DATASET, rates: { files: [rates] }, seeded } };
  }

  it.each(['as it is', 'from its journal alone', 'after a new checkpoint'])(
    'opens as a data folder, %s',
    async (how) => {
      const options = copied();
      if (how === 'from its journal alone') rmSync(join(options.data, 'checkpoint'));
      if (how === 'after a new checkpoint') await (await writable(options)).close();
      const { engine, values, logs } = await writable(options);
      const sourceOf = (name) => logs.find(({ dataset }) => dataset === name).from;
      const from = how === 'from its journal alone' ? 'source' : 'checkpoint';
      expect(['trades', 'seeded'].map(sourceOf)).toEqual([from, from]);
      expect(await values('Rate', { frame: 'rates', history: true })).toEqual([1.5, 3, 4]);
      for (const [definition, value] of FUNCTIONS) {
        expect(await values(`${definition.split('(')[0]}(Rate + 6)`, { frame: 'rates' })).toEqual([value]);
      }
      await expectEveryRow(engine);
    },
  );

  it('is not served without its writes', async () => {
    const { data, datasets } = copied();
    const rates = { ...datasets.rates, id: 'id', time: 'day', refresh: 1000 };
    await expect(writable({ data, datasets: { rates } })).rejects.toMatchObject({ code: 'HIDDEN_WRITES' });
  });

  it('opens as a saved generation', async () => {
    const { header, buffers } = JSON.parse(readFileSync(join(STORED, 'generation'), 'utf8'));
    const bytes = buffers.map((text) => new Uint8Array(Buffer.from(text, 'base64')));
    const engine = new Engine({ threads: 1 });
    await engine.frames.bind('trades', restoreGeneration(header, bytes), { id: 'id', time: 'day' });
    await expectEveryRow(engine);
  });
});

describe('a stored function whose name is now built in', () => {
  it('does not change the built-in functions that call that name', async () => {
    const engine = new Engine({ threads: 1 });
    await engine.frames.bind('p', DataFrame.from({ id: [1, 1, 1], t: [1, 2, 3], x: [1, 2, 4] }), {
      id: 'id',
      time: 't',
    });
    const formulas = { average: 'MA(x, 2, 12)', own: 'ZLEMA(x, 2)' };
    const [before] = (await engine.latest(formulas)).toRows();
    engine.functions.bind('ZLEMA(x, n) = -n');
    expect((await engine.latest(formulas)).toRows()).toEqual([{ ...before, own: -2 }]);
  });

  it('is still refused if it was refused when a shared log took it', async () => {
    const state = new ServerState(new Engine({ threads: 1 }), () => {});
    await expect(state.apply({ kind: 'function', definition: 'RSI(x) = x' })).rejects.toThrow(/built in/);
  });
});
