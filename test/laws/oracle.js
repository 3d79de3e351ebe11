// Random formulas, each with its text and a plain evaluation that shares no code with the engine. Null is missing.
import { KINDS } from './worlds.js';

const ORDER = Object.keys(KINDS);
const isThere = (value) => value !== null;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const strict =
  (apply) =>
  (...values) =>
    values.every(isThere) ? apply(...values) : null;
const last = (values, row, count) => values.slice(Math.max(0, row + 1 - count), row + 1);

/** The frame with the finest rows among those that some formulas read. */
export const finest = (formulas) => ORDER.find((frame) => formulas.some((formula) => formula.frame === frame));

/** The instant up to which a row sees another frame. A bare date sees other days on their date, and no time within its own. */
function horizon(frame, time, other) {
  return KINDS[frame].options || KINDS[other].isDaily ? KINDS[frame].knownAt(time) : time;
}

/** A formula that runs on its own rows, and reaches others through a join. */
function anchored(text, frame, compute, more) {
  const on = (world, rows) => {
    const values = compute(world);
    if (rows === frame) return values;
    return world[rows].map(({ id, time }) => {
      const isKnown = (row) => row.id === id && KINDS[frame].knownAt(row.time) <= horizon(rows, time, frame);
      return values[world[frame].findLastIndex(isKnown)] ?? null;
    });
  };
  return { text, frame, on, ...more };
}

/** Computes within each group of rows that share a key, and puts the results back in their rows. */
function within(key, text, inputs, compute, more) {
  const frame = finest(inputs);
  const run = (world) => {
    const columns = inputs.map((input) => input.on(world, frame));
    const results = [];
    for (const group of new Set(world[frame].map((row) => row[key]))) {
      const rows = [...world[frame].keys()].filter((row) => world[frame][row][key] === group);
      const own = compute(...columns.map((values) => rows.map((row) => values[row])));
      for (const [i, row] of rows.entries()) results[row] = own[i];
    }
    return results;
  };
  return anchored(text, frame, run, more);
}

const alongTime = (text, inputs, compute) => within('id', text, inputs, compute, { isTimeSeries: true });

function rowWise(text, inputs, apply) {
  const on = (world, rows) => {
    const columns = inputs.map((input) => input.on(world, rows));
    return world[rows].map((_, row) => apply(...columns.map((values) => values[row])));
  };
  return { text, frame: finest(inputs), on };
}

const lagged = (x, n) => x.map((_, row) => x[row - n] ?? null);

function windowed(x, n, reduce, least = n) {
  return x.map((_, row) => {
    const present = last(x, row, n).filter(isThere);
    return present.length >= least ? reduce(present) : null;
  });
}

function skippingGaps(x, compute) {
  const results = compute(x.filter(isThere));
  return x.map((value) => (isThere(value) ? results.shift() : null));
}

/** RECUR(GREATEST(PREV(1) - 1, x), [y]) */
function decaying(x, y) {
  let state = null;
  return x.map((value, row) => {
    if (state === null) return (state = y[row]);
    return isThere(value) ? (state = Math.max(state - 1, value)) : null;
  });
}

/** 1 for the highest, and ties share the best place. */
function ranks(x, mask) {
  const counts = (row) => isThere(x[row]) && isThere(mask[row]) && mask[row] > 0;
  const ahead = (row) => [...x.keys()].filter((other) => counts(other) && x[other] > x[row]);
  return x.map((_, row) => (counts(row) ? 1 + ahead(row).length : null));
}

/** A group's statistic of the rows that have all of some inputs, on each of those rows. */
function onEach(statistic) {
  return (...columns) => {
    const rows = [...columns[0].keys()].filter((row) => columns.every((values) => isThere(values[row])));
    const value = statistic(...columns.map((values) => rows.map((row) => values[row])));
    return columns[0].map((_, row) => (rows.includes(row) ? value : null));
  };
}

/** CS_SUM(x, by = [p > 0, q > 2]) */
function sumsByPair(x, p, q) {
  const keys = x.map((_, row) => strict((_x, a, b) => `${a > 0} ${b > 2}`)(x[row], p[row], q[row]));
  return keys.map((key) => key && sum(x.filter((_, other) => keys[other] === key)));
}

/** The sum of the values that each time has, in order of time. */
export function sumsByTime(rows, values) {
  const times = [...new Set(rows.map(({ time }) => time))].sort((a, b) => a - b);
  const present = times.map((time) => values.filter((value, row) => rows[row].time === time && isThere(value)));
  return present.map((own) => (own.length > 0 ? sum(own) : null));
}

export const lag = (x, n = 1) => alongTime(`LAG(${x.text}, ${n})`, [x], (a) => lagged(a, n));
export const plus = (x, y) =>
  rowWise(
    `(${x.text} + ${y.text})`,
    [x, y],
    strict((a, b) => a + b),
  );
export const movingSum = (x, n) => alongTime(`SUM(${x.text}, ${n})`, [x], (a) => windowed(a, n, sum));

/** Each takes the means to make inputs, and a small period. */
const SHAPES = [
  (input, n) => lag(input(), n),
  (input, n) => movingSum(input(), n),
  (input) => plus(input(), input()),
  (input, n, x = input()) =>
    alongTime(`DIFF(${x.text}, ${n})`, [x], (a) =>
      lagged(a, n).map((old, row) => strict((now, then) => now - then)(a[row], old)),
    ),
  (input, n, x = input()) =>
    alongTime(`MAX(${x.text}, ${n + 1}, minPeriods = 1)`, [x], (a) => windowed(a, n + 1, (all) => Math.max(...all), 1)),
  (input, n, x = input()) =>
    alongTime(`SUM(${x.text}, ${n}, gaps = 'skip')`, [x], (a) => skippingGaps(a, (own) => windowed(own, n, sum))),
  (input, n, x = input()) =>
    alongTime(`COUNT(${x.text}, ${n})`, [x], (a) =>
      a.map((_, row) => (row + 1 < n ? null : last(a, row, n).filter(isThere).length)),
    ),
  (input, _, x = input()) =>
    alongTime(`CUMSUM(${x.text})`, [x], (a) =>
      skippingGaps(a, (own) => own.map((_, row) => sum(own.slice(0, row + 1)))),
    ),
  (input, _, x = input(), y = input()) =>
    alongTime(`RECUR(GREATEST(PREV(1) - 1, ${x.text}), [${y.text}])`, [x, y], decaying),
  (input, _, x = input(), y = input()) =>
    alongTime(`(1 * CROSSOVER(${x.text}, ${y.text}))`, [x, y], (a, b) => {
      const above = a.map((value, row) => strict((p, q) => Number(p > q))(value, b[row]));
      return lagged(above, 1).map((before, row) => strict((now, then) => Number(now > then))(above[row], before));
    }),
  (input, _, x = input(), y = input()) =>
    alongTime(`TRANGE(${x.text} + 20, ${x.text}, ${y.text})`, [x, y], (a, b) =>
      lagged(b, 1).map((close, row) =>
        strict((low, before) => Math.max(low + 20, before) - Math.min(low, before))(a[row], close),
      ),
    ),
  (input, _, x = input(), y = input()) => within('time', `RANK(${x.text}, where = ${y.text} > 0)`, [x, y], ranks),
  (input, _, x = input()) =>
    within('time', `RANK(${x.text})`, [x], (a) =>
      ranks(
        a,
        a.map(() => 1),
      ),
    ),
  (input, _, x = input(), y = input()) =>
    rowWise(`IF(${x.text} > 0, ${y.text}, null)`, [x, y], (a, b) => (a > 0 ? b : null)),
  (input, _, x = input()) =>
    within(
      'time',
      `CS_MAX(${x.text})`,
      [x],
      onEach((a) => Math.max(...a)),
    ),
  (input, _, x = input()) =>
    within(
      'time',
      `CS_COUNT(${x.text})`,
      [x],
      onEach((a) => a.length),
    ),
  (input, _, x = input(), p = input(), q = input()) =>
    within('time', `CS_SUM(${x.text}, by = [${p.text} > 0, ${q.text} > 2])`, [x, p, q], sumsByPair),
  // Id a has a row at every time, and is the first in each group.
  (input, _, x = input()) => within('time', `OF(${x.text}, 'a')`, [x], (a) => a.map(() => a[0])),
  (input, n, x = input()) => rowWise(`COALESCE(${x.text}, ${n})`, [x], (a) => a ?? n),
];

/** A random formula over some frames' columns, nested up to `depth` calls deep. */
export function formulaOf(frames, next, depth) {
  const pick = (list) => list[Math.floor(next() * list.length)];
  if (depth > 0)
    return pick(SHAPES)(() => formulaOf(frames, next, next() < 0.25 ? 0 : depth - 1), 1 + Math.floor(next() * 3));
  const frame = pick(frames);
  const name = pick(KINDS[frame].columns);
  return anchored(next() < 0.2 ? `${frame}.${name}` : name, frame, (world) => world[frame].map((row) => row[name]));
}
