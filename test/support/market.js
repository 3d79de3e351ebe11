import { DataFrame, Engine } from '../../src/index.js';

/** Seeded uniform numbers from 0 up to 1 (Park and Miller's generator). */
export function random(seed) {
  let state = 1 + seed * 7919;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** The date that is a number of days after the start of 2020. */
export const day = (offset) => new Date(Date.UTC(2020, 0, 1 + offset));

/**
 * Generated bars in order of id and date. Prices are in cents, so there are ties. If `rough`, series list late, end
 * early, skip days, and have missing and infinite cells.
 */
export function market({ series, days, rough = false, seed = 1 }) {
  const next = random(seed);
  const columns = { id: [], date: [], Sector: [], Open: [], High: [], Low: [], Close: [], Volume: [] };
  const dates = Array.from({ length: days }, (_, offset) => day(offset));
  const cents = (price) => Math.round(price * 100) / 100;
  for (let s = 0; s < series; s++) {
    const id = `S${String(s).padStart(4, '0')}`;
    const [first, end] = rough && s % 3 === 1 ? [(next() * days) >> 1, days - ((next() * days) >> 1)] : [0, days];
    const spoil = (value) =>
      rough && s % 2 === 0 && next() < 0.03 ? [null, Number.NaN, Infinity][(next() * 3) | 0] : value;
    for (let t = first, close = 80 + 40 * next(); t < end; t++) {
      if (rough && s % 4 === 3 && next() < 0.2) continue;
      const open = close;
      if (next() > 0.05) close *= 1 + 0.04 * (next() - 0.5);
      columns.id.push(id);
      columns.date.push(dates[t]);
      columns.Sector.push(['Energy', 'Banks', 'Tech'][s % 3]);
      columns.Open.push(spoil(cents(open)));
      columns.High.push(spoil(cents(Math.max(open, close) + 0.01 + next())));
      columns.Low.push(spoil(cents(Math.min(open, close) - 0.01 - next())));
      columns.Close.push(spoil(cents(close)));
      columns.Volume.push(spoil(1000 + Math.round(next() * 9000)));
    }
  }
  return columns;
}

/** An engine with the columns bound as the frame `prices`. */
export async function engineOver(columns, options = {}, frameOptions = {}) {
  const engine = new Engine(options);
  await engine.frames.bind('prices', DataFrame.from(columns), { id: 'id', time: 'date', ...frameOptions });
  return engine;
}

/** A formula's history over the given columns of one series, with null for missing. */
export async function overSeries(formula, columns) {
  const rows = Object.values(columns)[0];
  const engine = await engineOver({ id: rows.map(() => 'a'), date: rows.map((_, t) => day(t)), ...columns });
  return (await engine.history(formula)).column('value').toValues();
}

/** A formula's values over the given columns of one date, where ids ascend, with null for missing. */
export async function overIds(formula, columns) {
  const rows = Object.values(columns)[0];
  const engine = await engineOver({ id: rows.map((_, i) => i), date: rows.map(() => day(0)), ...columns });
  return (await engine.history(formula)).column('value').toValues();
}
