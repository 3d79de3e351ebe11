import { expect, it } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { panelOf } from '../../../src/store/rows/rows.js';
import { engineOver, random } from '../../support/market.js';

it('keeps a frame near its size, however many old rows are corrected', async () => {
  const [series, days, next] = [200, 1000, random(1)];
  const x = Float64Array.from({ length: series * days }, next);
  const [id, t] = [x.map((_, row) => Math.floor(row / days)), x.map((_, row) => row % days)];
  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('f', Table.from({ id, t, x }), { id: 'id', time: 't' });
  const { bytes } = engine.frames.memory();
  let most = bytes;
  for (let i = 0; i < 300; i++) {
    const row = Math.floor(next() * x.length);
    await frame.upsert([{ id: id[row], t: t[row], x: (x[row] = i) }]);
    most = Math.max(most, engine.frames.memory().bytes);
  }
  expect(most / bytes).toBeLessThan(1.25);
  expect((await engine.history('x')).column('value').toArray().join()).toBe(x.join());
});

it('keeps cells of every type, and their gaps, through merges', async () => {
  const rowAt = (t, id) => ({
    id,
    t,
    flag: t % 3 ? t % 2 === 0 : null,
    big: t % 5 ? 2n ** 60n + BigInt(t) : null,
    text: t % 7 ? `n${t % 4}` : null,
    when: t % 11 ? new Date(t) : null,
  });
  const first = rowAt(1, 'a');
  const table = Table.from(Object.fromEntries(Object.entries(first).map(([name, cell]) => [name, [cell]])));
  const engine = new Engine();
  const frame = await engine.frames.bind('f', table, { id: 'id', time: 't' });
  const times = Array.from({ length: 200 }, (_, i) => 1 + ((i * 37) % 200));
  for (const t of times) await frame.upsert([rowAt(t, 'b'), rowAt(t, 'a')]);
  const rows = (await engine.history({ flag: 'flag', text: 'text', when: 'when', big: 'big > 0' })).toRows();
  const expected = ['a', 'b'].flatMap((id) =>
    times.map((_, i) => rowAt(i + 1, id)).map(({ t, big, ...rest }) => ({ ...rest, time: t, big: big && true })),
  );
  expect(rows).toEqual(expected);
});

it('keeps nothing that was worked out for queries with the generations that are past', async () => {
  const frame = (await engineOver({ id: ['a'], date: [0], x: [1] })).frames.lookup('prices');
  const { rows } = frame.generation;
  const panel = panelOf(rows);
  expect(panelOf(rows)).toBe(panel);
  await frame.upsert([{ id: 'a', date: 1, x: 2 }]);
  expect(panelOf(rows)).not.toBe(panel);
});

it('keeps few parts and every row while deltas are flushed, id partitions split, and ids come and go', async () => {
  const [series, days, next] = [600, 520, random(2)];
  // The model is a grid of values, with NaN where there is no row.
  const grid = new Float64Array(series * days).fill(Number.NaN);
  const tableOf = (cells) =>
    Table.from({
      id: Float64Array.from(cells, (cell) => Math.floor(cell / days)),
      t: Float64Array.from(cells, (cell) => cell % days),
      x: Float64Array.from(cells, (cell) => grid[cell]),
    });
  const written = (cells) => {
    for (const cell of cells) grid[cell] = next();
    return tableOf(cells);
  };
  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('f', written([0]), { id: 'id', time: 't' });
  const ids = [...Array(series).keys()];
  let mostParts = 0;
  for (let t = 1; t < days; t++) {
    await frame.upsert(written(ids.filter((id) => (id * 37) % series < 400 + t).map((id) => id * days + t)));
    const cell = Math.floor(next() * series) * days + Math.floor(next() * t);
    if (t % 3 === 0) await frame.upsert(written([cell]));
    if (t % 40 === 0) {
      const first = cell - (cell % days);
      await frame.delete(tableOf(Array.from({ length: days }, (_, day) => first + day)));
      grid.fill(Number.NaN, first, first + days);
    }
    for (const { parts } of panelOf(frame.generation.rows).idPartitions) mostParts = Math.max(mostParts, parts.length);
  }
  expect(mostParts).toBeLessThan(40);
  expect(frame.generation.rows.idPartitions.length).toBeGreaterThan(1);
  const history = await engine.history('x');
  const [id, time, value] = ['id', 'time', 'value'].map((name) => history.column(name).toArray());
  expect(value.length).toBe(grid.filter((x) => !Number.isNaN(x)).length);
  expect(value.every((x, row) => x === grid[id[row] * days + time[row]])).toBe(true);
});
