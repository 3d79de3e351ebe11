import { DataFrame, Engine } from '../dist/index.js';

/** Seeded uniform numbers from 0 up to 1: a counter, mixed by MurmurHash3's finaliser. */
export function random(seed) {
  let counter = seed;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/**
 * Generated bars, in order of id and then date: a random walk for each id. `day` is `date` as a number of days.
 * Without `labels`, `id` and `date` are left empty.
 */
export function market(series, days, seed = 1, { labels = true } = {}) {
  const next = random(seed);
  const rows = series * days;
  const dates = Array.from({ length: labels ? days : 0 }, (_, day) => new Date(Date.UTC(2010, 0, 1 + day)));
  const [Open, High, Low, Close, Volume] = Array.from({ length: 5 }, () => new Float64Array(rows));
  const [id, date, day] = [[], [], new Int32Array(rows)];
  for (let s = 0, row = 0; s < series; s++) {
    const name = `S${String(s).padStart(6, '0')}`;
    let level = 0;
    for (let t = 0; t < days; t++, row++) {
      if (labels) id.push(name);
      if (labels) date.push(dates[t]);
      day[row] = t;
      Open[row] = (20 + (s % 180)) * Math.exp(level);
      // The slight pull towards the start keeps a series of millions of rows within a realistic range.
      level = 0.9999 * level + 0.04 * (next() - 0.5);
      Close[row] = (20 + (s % 180)) * Math.exp(level);
      High[row] = Math.max(Open[row], Close[row]) * (1 + 0.01 * next());
      Low[row] = Math.min(Open[row], Close[row]) * (1 - 0.01 * next());
      Volume[row] = Math.round(1e5 + 1e6 * next());
    }
  }
  return { id, date, day, Open, High, Low, Close, Volume };
}

/** An object with the same keys, and each value changed. */
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** The same columns with their rows in a seeded random order. */
export function shuffled(columns, seed = 2) {
  const next = random(seed);
  const order = Int32Array.from(Object.values(columns)[0], (_, row) => row);
  for (let i = order.length - 1; i > 0; i--) {
    const j = Math.floor(next() * (i + 1));
    [order[i], order[j]] = [order[j], order[i]];
  }
  return mapValues(columns, (cells) => cells.map((_, i) => cells[order[i]]));
}

/** A new engine, and its frame `prices` with these columns. */
export async function bound(columns, options) {
  const engine = new Engine(options);
  return [engine, await engine.frames.bind('prices', DataFrame.from(columns), { id: 'id', time: 'date' })];
}
