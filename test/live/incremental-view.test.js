import { expect, it } from 'vitest';
import { Engine, Table } from '../../src/index.js';
import { restoreGeneration, saveGeneration } from '../../src/store/saved-generation.js';
import { day, engineOver, market, random } from '../support/market.js';

const FORMULAS = [
  { rsi: 'DECILE(RSI(Close, 3))', mean: 'SMA(Close, 4)', volume: 'EMA(Volume, 3)', fill: 'FILL(Open)' },
  { coupled: 'SMA(RANK(ROC(Close, 1)), 3)', grouped: 'EMA(DEMEAN(Close, by = Sector), 2)' },
  { sector: 'RANK(SMA(Close, 2), by = Sector)', label: 'Sector' },
  { before: 'LAG(Sector, 1)', stock: 'RECUR(PREV(1) * 0.5 + Close, [0])' },
  { listed: "RANK(RSI(Close, 2, ['S0000', 'S0002', 'S0005']))" },
  { ahead: 'LAG(LEAD(Close, 1), 2)' },
  { aheadCoupled: 'LAG(RANK(LEAD(Close, 1)), 2)' },
];

const rowsOf = (columns) =>
  columns.id.map((_, row) => Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]])));
const keyOf = ({ id, date }) => `${id} ${+date}`;

/** New bars, revisions, late rows, deletes, new ids, new text and empty rows, applied to a plain model as well. */
function randomChange(next, model, clock) {
  const pick = (list) => list[Math.floor(next() * list.length)];
  const ids = ['S0000', 'S0001', 'S0002', 'S0003', 'S0005', 'S0006', 'A', 'S0003b', 'Z'];
  const cell = (value) => (next() < 0.1 ? null : next() < 0.15 ? undefined : value);
  const kind = next();
  if (kind < 0.4) clock.now += next() < 0.05 ? 20 : 1;
  const back = () => (kind < 0.65 ? 0 : Math.floor(next() ** 3 * clock.now));
  const upsert = new Map();
  for (const id of next() < 0.5 ? ids : [pick(ids), pick(ids), pick(ids)]) {
    const values = { Close: cell(80 + next() * 40), Volume: cell(next()), Open: cell(next()) };
    const row = { id, date: day(clock.now - back()), ...values, Sector: cell(next() < 0.05 ? `N${next()}` : 'Tech') };
    if (next() < 0.9) upsert.set(keyOf(row), row);
  }
  const known = [...model.values()];
  const doomed = kind > 0.95 ? known.filter(({ id }) => id === 'A') : kind > 0.8 ? [pick(known), known.at(-1)] : [];
  for (const row of doomed) model.delete(keyOf(row));
  for (const [key, row] of upsert) {
    model.set(key, {
      ...model.get(key),
      ...Object.fromEntries(Object.entries(row).filter(([, v]) => v !== undefined)),
    });
  }
  return { upsert: [...upsert.values()], delete: doomed.map(({ id, date }) => ({ id, date })) };
}

it.each([1, 2, 3, 4, 5, 6])(
  'a subscription equals a fresh batch run, and snapshots hold still: seed %i',
  async (seed) => {
    const columns = market({ series: 7, days: seed % 2 ? 140 : 6, rough: true, seed });
    const [next, clock] = [random(seed), { now: seed % 2 ? 139 : 5 }];
    const model = new Map(rowsOf(columns).map((row) => [keyOf(row), row]));
    const engine = await engineOver(columns);
    const frame = engine.frames.lookup('prices');
    const [live, errors, held] = [[], [], []];
    const onError = (error) => errors.push(error);
    for (const [i, formulas] of FORMULAS.entries()) await engine.subscribe(formulas, (t) => (live[i] = t), { onError });

    for (let step = 0; step < 50; step++) {
      await Promise.all(
        Array.from({ length: next() < 0.3 ? 4 : 1 }, () => frame.apply(randomChange(next, model, clock))),
      );
      const rows = [...model.values()];
      const fresh = await engineOver(
        Object.fromEntries(Object.keys(columns).map((n) => [n, rows.map((row) => row[n])])),
      );
      expect(errors).toEqual([]);
      for (const [i, formulas] of FORMULAS.entries())
        expect(live[i].toRows()).toEqual((await fresh.latest(formulas)).toRows());
      if (step % 10 === 9) held.push([await engine.snapshot(), (await fresh.history(FORMULAS[2])).toRows()]);
    }
    for (const [snapshot, expected] of held) expect((await snapshot.history(FORMULAS[2])).toRows()).toEqual(expected);

    const { header, buffers } = saveGeneration(frame.generation);
    const restored = new Engine();
    const source = restoreGeneration(JSON.parse(JSON.stringify(header)), buffers);
    expect((await restored.frames.bind('p', source, { id: 'id', time: 'date' })).generation.epoch).toBe(
      frame.generation.epoch,
    );
    expect((await restored.history(FORMULAS[2])).toRows()).toEqual(held.at(-1)[1]);
  },
);

it('stays right while tails settle into blocks and blocks split', async () => {
  const [series, days] = [1500, 260];
  const all = market({ series, days });
  const only = (keep) => {
    const rows = [...all.id.keys()].filter((row) => keep(row % days));
    return Object.fromEntries(['id', 'date', 'Close'].map((name) => [name, rows.map((row) => all[name][row])]));
  };
  const engine = await engineOver(only((t) => t < 2));
  const frame = engine.frames.lookup('prices');
  let live;
  await engine.subscribe('DECILE(RSI(Close, 14))', (table) => (live = table));
  const bar = (t, shift = 0) =>
    Array.from({ length: series }, (_, s) => ({
      id: all.id[s * days],
      date: day(t),
      Close: all.Close[s * days + t] + shift,
    }));
  for (let t = 2; t < days; t++) await frame.upsert(bar(t, t % 50 === 0 ? 1 : 0));
  for (let t = 50; t < days; t += 50) await frame.upsert(bar(t));
  const { idPartitions, deltas } = frame.generation.rows;
  expect(idPartitions.length).toBeGreaterThan(1);
  expect(Math.max(...idPartitions.map(({ parts }) => parts.length)) + deltas.length).toBeLessThan(24);
  const fresh = await engineOver(only(() => true));
  expect(live.toRows()).toEqual((await fresh.latest('DECILE(RSI(Close, 14))')).toRows());
  const [actual, expected] = await Promise.all([engine, fresh].map((of) => of.history('RANK(Close)')));
  expect(actual.column('value').toArray().join()).toBe(expected.column('value').toArray().join());
});

it('stays equal to `latest` over many bars, with revisions, absent ids, gaps, joins and corrections', async () => {
  const [next, ids] = [random(9), ['S0000', 'S0001', 'S0002', 'S0003', 'S0004', 'S0005']];
  const engine = await engineOver(market({ series: ids.length, days: 70, rough: true }));
  const weights = Table.from({ id: ids, date: ids.map(() => day(0)), Weight: ids.map((_, i) => i % 2) });
  await engine.frames.bind('weights', weights, { id: 'id', time: 'date' });
  const all = [...FORMULAS.slice(0, 5), { joined: 'EMA(RANK(Close * Weight), 3)', order: 'MEDIAN(Close, 5)' }];
  const [frame, live] = [engine.frames.lookup('prices'), []];
  for (const [i, formulas] of all.entries()) await engine.subscribe(formulas, (table) => (live[i] = table));
  for (let step = 0, now = 69; step < 260; step++) {
    const kind = next();
    const date = day(kind < 0.7 ? ++now : kind < 0.9 ? now : now - Math.floor(next() * 140));
    const present = ids.filter(() => step % 3 === 0 || next() < 0.7);
    await frame.upsert(present.map((id) => ({ id, date, Close: next() < 0.1 ? null : next(), Sector: 'Tech' })));
    if (step % 4 > 0 && kind < 0.9) continue;
    for (const [i, formulas] of all.entries())
      expect(live[i].toRows()).toEqual((await engine.latest(formulas)).toRows());
  }
});
