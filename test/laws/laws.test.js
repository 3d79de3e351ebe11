import { describe, expect, it } from 'vitest';
import { random } from '../support/market.js';
import { finest, formulaOf, lag, movingSum, plus, sumsByTime } from './oracle.js';
import { cellFrom, DAY, DAYS, engineOf, KINDS, START, withDates, worldOf } from './worlds.js';

const WORLDS = [
  ['daily'],
  ['daily', 'weekly'],
  ['daily', 'reports'],
  ['daily', 'weekly', 'reports'],
  ['trades', 'daily', 'weekly'],
];
const FORMULAS = 12;

/** Makes -0 and 0 alike. */
const plain = (values) => values.map((value) => (value === 0 ? 0 : value));
const valuesOf = async (table, name = 'value') => plain((await table).column(name).toValues());

async function trial(frames, seed) {
  const next = random(seed);
  const world = worldOf(frames, next);
  const formulas = Array.from({ length: FORMULAS }, () => formulaOf(frames, next, 1 + Math.floor(next() * 3)));
  return { next, world, formulas, engine: await engineOf(world) };
}

/** Deletes or rewrites every row that is known only after an instant. */
async function changeFuture(engine, world, instant, next) {
  for (const [frame, rows] of Object.entries(world)) {
    const future = withDates(rows.filter(({ time }) => KINDS[frame].knownAt(time) > instant));
    const removes = next() < 0.5;
    const rewritten = (row) => ({
      ...row,
      ...Object.fromEntries(KINDS[frame].columns.map((name) => [name, cellFrom(next)])),
    });
    await engine.frames
      .lookup(frame)
      .apply(removes ? { delete: future.map(({ id, time }) => ({ id, time })) } : { upsert: future.map(rewritten) });
  }
}

describe.each(WORLDS.flatMap((frames, i) => [1, 2].map((seed) => [frames.join(', '), frames, 10 * i + seed])))(
  'random formulas over %s',
  (_, frames, seed) => {
    it('agree with a plain evaluation, on the rows of their finest frame', async () => {
      const { world, formulas, engine } = await trial(frames, seed);
      for (const { text, frame, on } of formulas)
        expect(await valuesOf(engine.history(text)), text).toEqual(plain(on(world, frame)));
    });

    it('never see the future, nor its absence', async () => {
      const { next, world, formulas, engine } = await trial(frames, seed);
      const instant = START + Math.floor((0.3 + 0.6 * next()) * DAYS * 4) * (DAY / 4);
      const known = async ({ text, frame }) =>
        (await engine.history(text)).toRows().filter(({ time }) => KINDS[frame].knownAt(+time) <= instant);
      const before = await Promise.all(formulas.map(known));
      await changeFuture(engine, world, instant, next);
      for (const [i, formula] of formulas.entries()) expect(await known(formula), formula.text).toEqual(before[i]);
    });

    it("do not depend on today's value under a LAG", async () => {
      const { next, world, formulas, engine } = await trial(frames, seed);
      for (const { text, frame } of formulas.map((formula) => lag(formula))) {
        const { time } = world[frame][Math.floor(next() * world[frame].length)];
        const today = () => valuesOf(engine.history(text, { from: new Date(time), to: new Date(time) }));
        const before = await today();
        const blank = Object.fromEntries(KINDS[frame].columns.map((name) => [name, null]));
        const rows = withDates(world[frame].filter((row) => row.time === time));
        await engine.frames.lookup(frame).upsert(rows.map((row) => ({ ...row, ...blank })));
        expect(await today(), text).toEqual(before);
        await engine.frames.lookup(frame).upsert(rows);
      }
    });

    it('have one value, whatever else is asked', async () => {
      const { world, formulas, engine } = await trial(frames, seed);
      for (const [i, formula] of formulas.entries()) {
        const other = formulas[(i + 1) % FORMULAS];
        const [both, frame] = [{ other: other.text, value: formula.text }, finest([formula, other])];
        expect(await valuesOf(engine.history(both)), JSON.stringify(both)).toEqual(plain(formula.on(world, frame)));
        const alone = await engine.latest(formula.text, { frame });
        expect(await valuesOf(engine.latest(both)), JSON.stringify(both)).toEqual(await valuesOf(alone));
      }
    });

    it('have the same value when a part is stored in a column', async () => {
      const { formulas, engine } = await trial(frames, seed);
      for (const [i, { text }] of formulas.entries()) {
        const stored = `S${i}`;
        await engine.frames.bind(stored, await engine.history({ [stored]: `FILL(${text})` }), {
          id: 'id',
          time: 'time',
        });
        const outer = (part) => `SUM(RANK(${part}) + LAG(${frames[0]}.${KINDS[frames[0]].columns[0]}), 2)`;
        const options = { frame: frames[0] };
        const whole = await valuesOf(engine.history(outer(`FILL(${text})`), options));
        expect(await valuesOf(engine.history(outer(stored), options)), text).toEqual(whole);
      }
    });

    it('have windows that line up', async () => {
      const { formulas, engine } = await trial(frames, seed);
      for (const x of formulas) {
        const y = formulas.findLast(({ frame }) => frame === x.frame);
        const table = await engine.history({
          whole: movingSum(plus(x, y), 3).text,
          parts: plus(movingSum(x, 3), movingSum(y, 3)).text,
        });
        expect(await valuesOf(table, 'parts'), `${x.text} and ${y.text}`).toEqual(await valuesOf(table, 'whole'));
      }
    });

    it("give history's newest row in latest, beneath a time-series function", async () => {
      const { next, formulas, engine } = await trial(frames, seed);
      for (const formula of formulas) {
        const { text } = formula.isTimeSeries ? formula : movingSum(formula, 1);
        const at = new Date(START + (5 + Math.floor(next() * DAYS)) * DAY);
        const newest = new Map((await engine.history(text, { to: at })).toRows().map((row) => [row.id, row]));
        expect((await engine.latest(text, { at, maxAge: Infinity })).toRows(), text).toEqual([...newest.values()]);
      }
    });

    it('by time, are the aggregates of their history, see no future, and have one value', async () => {
      const { next, world, formulas, engine } = await trial(frames, seed);
      const along = ({ text }) => `SUM(CS_SUM(${text}), 2, minPeriods = 1)`;
      const before = [];
      for (const formula of formulas) {
        const { text, frame, on } = formula;
        const sums = sumsByTime(world[frame], on(world, frame));
        const other = formulas.find((own) => own.frame === frame);
        const both = await engine.byTime({ other: along(other), value: `CS_SUM(${text})`, moving: along(formula) });
        expect(await valuesOf(both), text).toEqual(plain(sums));
        before.push((await engine.byTime(along(formula))).toRows());
        expect(await valuesOf(both, 'moving'), text).toEqual(plain(before.at(-1).map(({ value }) => value)));
      }
      const instant = START + Math.floor((0.3 + 0.6 * next()) * DAYS * 4) * (DAY / 4);
      await changeFuture(engine, world, instant, next);
      for (const [i, formula] of formulas.entries()) {
        const isKnown = ({ time }) => KINDS[formula.frame].knownAt(+time) <= instant;
        expect((await engine.byTime(along(formula))).toRows().filter(isKnown), formula.text).toEqual(
          before[i].filter(isKnown),
        );
      }
    });

    it('have the same value when a part has a name, and when a screen leaves out rows', async () => {
      const { formulas, engine } = await trial(frames, seed);
      for (const { text } of formulas) {
        const all = (await engine.history({ value: `LAG(RANK(${text}))`, part: text })).toRows();
        const screened = await engine.history(
          { value: 'LAG(RANK(part))', part: text },
          { where: 'part > 0', ids: ['a', 'c'] },
        );
        expect(screened.toRows(), text).toEqual(all.filter(({ id, part }) => part > 0 && 'ac'.includes(id)));
      }
    });

    it('give the same live as in a batch, while rows arrive day by day', async () => {
      const { world, formulas } = await trial(frames, seed);
      const knownBy = (frame, from, to) =>
        world[frame].filter(({ time }) => time >= START + from * DAY && time < START + to * DAY);
      const engine = await engineOf(Object.fromEntries(frames.map((frame) => [frame, knownBy(frame, 0, 28)])));
      const [live, errors] = [[], []];
      const watched = formulas.slice(0, FORMULAS / 2);
      for (const [i, { text }] of watched.entries()) {
        await engine.subscribe(text, (table) => (live[i] = table), { onError: (error) => errors.push(error) });
      }
      for (let day = 28; day < DAYS; day += 3) {
        for (const frame of frames) await engine.frames.lookup(frame).upsert(withDates(knownBy(frame, day, day + 3)));
        expect(errors).toEqual([]);
        for (const [i, { text }] of watched.entries())
          expect(live[i].toRows(), text).toEqual((await engine.latest(text)).toRows());
      }
    });
  },
);
