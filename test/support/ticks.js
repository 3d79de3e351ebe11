import { DataFrame, first, last, max, min, sum } from '../../src/index.js';

export const TICK_TYPES = { id: 'string', at: 'timestamp', price: 'float', size: 'float' };
export const TICK_KEYS = { id: 'id', time: 'at' };
export const OHLCV = {
  Open: first('price'),
  High: max('price'),
  Low: min('price'),
  Close: last('price'),
  Volume: sum('size'),
};

/** Generated ticks in order of arrival. A share of them is `late`, by up to `lateMs`. Many have equal times. */
export function ticksOf(next, { count, start, stepMs, ids = 4, late = 0, lateMs = 0 }) {
  let now = Date.parse(start);
  return Array.from({ length: count }, () => {
    if (next() < 0.7) now += Math.floor(next() * 4) * stepMs;
    const delay = next() < late ? Math.floor((next() * lateMs) / stepMs) * stepMs : 0;
    const id = `S${Math.floor(next() * ids)}`;
    return { id, at: now - delay, price: 90 + Math.floor(next() * 2000) / 100, size: 1 + Math.floor(next() * 99) };
  });
}

/** A list cut at random places. */
export function batchesOf(next, items, most) {
  const batches = [];
  for (let from = 0; from < items.length; from += batches.at(-1).length) {
    batches.push(items.slice(from, from + 1 + Math.floor(next() ** 2 * most)));
  }
  return batches;
}

/** The bars that a DataFrame makes of ticks. */
export function batchBars(ticks, { every, zone, offset, columns }) {
  const rows = DataFrame.fromRows(ticks.map((tick) => ({ ...tick, at: new Date(tick.at) })));
  return rows.resample('at', every, { by: 'id', zone, offset }).agg(columns).collect();
}

/** Formulas that read each of some columns as it is. */
export const plain = (columns, frame) =>
  Object.fromEntries(Object.keys(columns).map((name) => [name, frame ? `${frame}.${name}` : name]));

/** A table's rows as lists of cells, whatever its keys are named. */
export const cellsOf = (table) => table.toRows().map(Object.values);
