// Generated frames for the laws: ragged calendars, gaps, and a different kind of time in each frame.
import { Engine, Table } from '../../src/index.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
/** A Monday. */
export const START = Date.UTC(2024, 0, 1);
export const DAYS = 49;
const IDS = ['a', 'b', 'c', 'd'];

/** From the finest to the coarsest. `knownAt` is the instant from which a row may be seen. */
export const KINDS = {
  trades: { columns: ['T'], knownAt: (time) => time },
  daily: { columns: ['A', 'B'], knownAt: (time) => time + DAY, isDaily: true },
  weekly: { columns: ['W'], knownAt: (time) => time + 7 * DAY, isDaily: true, options: { every: 'week' } },
  reports: { columns: ['Q'], knownAt: (time) => time },
};

const steps = (count, time) => Array.from({ length: count }, (_, step) => time(step));

function timesOf(frame, next) {
  if (frame === 'daily') return steps(DAYS, (day) => START + day * DAY);
  if (frame === 'weekly') return steps(DAYS / 7, (week) => START + week * 7 * DAY);
  if (frame === 'reports')
    return steps(3, (report) => START + (1 + 22 * report + Math.floor(2 * next())) * DAY + 777_777);
  return steps(3 * DAYS, (trade) => START + Math.floor(trade / 3) * DAY + (9 + 2 * (trade % 3)) * HOUR + 1234);
}

/** A small whole number, so that every result is exact, or a gap. */
export const cellFrom = (next) => (next() < 0.12 ? null : Math.floor(next() * 9) - 2);

/** The rows of some frames, in order of id and time. Id b lists late, and c ends early and skips rows. */
export function worldOf(frames, next) {
  const rowsOf = (frame, id) => {
    const times = timesOf(frame, next);
    const isRagged = frame !== 'reports';
    const listed = isRagged && id === 'b' ? times.slice(Math.floor((next() * times.length) / 3)) : times;
    const kept =
      isRagged && id === 'c' ? listed.filter((time) => time < START + (DAYS - 5) * DAY && next() < 0.8) : listed;
    return kept.map((time) => ({
      id,
      time,
      ...Object.fromEntries(KINDS[frame].columns.map((name) => [name, cellFrom(next)])),
    }));
  };
  return Object.fromEntries(frames.map((frame) => [frame, IDS.flatMap((id) => rowsOf(frame, id))]));
}

export const withDates = (rows) => rows.map((row) => ({ ...row, time: new Date(row.time) }));

/** An engine with each of a world's frames bound. */
export async function engineOf(world) {
  const engine = new Engine({ threads: 1 });
  for (const [frame, rows] of Object.entries(world)) {
    const numbers = KINDS[frame].columns.map((name) => [
      name,
      Float64Array.from(rows, (row) => row[name] ?? Number.NaN),
    ]);
    const keys = { id: rows.map(({ id }) => id), time: rows.map(({ time }) => new Date(time)) };
    const table = Table.from({ ...keys, ...Object.fromEntries(numbers) });
    await engine.frames.bind(frame, table, { id: 'id', time: 'time', ...KINDS[frame].options });
  }
  return engine;
}
