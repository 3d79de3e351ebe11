import { expect } from 'vitest';
import { Table } from '../../src/index.js';
import { timesOf } from '../../src/runtime/panel/times.js';
import { idsIn } from '../../src/store/rows/ids.js';
import { panelOf } from '../../src/store/rows/rows.js';

export const KEYS = { id: 'id', time: 't' };
const EMPTY = { x: null, note: null, flag: null, big: null };
const compare = (a, b) => (a < b ? -1 : Number(a > b));

/** What a frame should hold, as plainly as it can be kept: row objects by id and time. */
export class RowModel {
  #rows = new Map();

  apply({ delete: keys = [], upsert = [] }) {
    for (const { id, t } of keys) this.#rows.delete(`${id} ${t}`);
    for (const row of upsert) {
      const key = `${row.id} ${row.t}`;
      this.#rows.set(key, { ...EMPTY, ...this.#rows.get(key), ...row });
    }
  }

  /** By id and then time. */
  get rows() {
    return [...this.#rows.values()].sort((a, b) => compare(a.id, b.id) || compare(a.t, b.t));
  }
}

/** Rows as text, which compares much faster than objects do. */
export const spelt = (rows) =>
  rows.map(({ id, t, x, note, flag, big }) => [id, t, x, note, flag, big].map(String)).join('\n');

/** Rows as a table. Every column needs a value in some row. */
export const tableOf = (rows) =>
  Table.from(Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])])));

/** Generates rows and changes. `idOf` and `timeOf` turn whole numbers into keys, and `next` gives uniform numbers. */
export function changeMaker(next, { ids = 40, idOf = (n) => `S${n}`, timeOf = (n) => n } = {}) {
  const below = (count) => Math.floor(next() * count);
  let now = 6;
  let notes = 0;
  const cells = () => ({
    x: below(5),
    note: next() < 0.5 ? `note ${below(4)}` : `note ${notes++}`,
    flag: next() < 0.5,
    big: 2n ** 60n + BigInt(below(3)),
  });
  /** Each cell is set, cleared or left out. */
  const someCells = () =>
    Object.fromEntries(
      Object.entries(cells()).flatMap(([name, cell]) => (next() < 0.2 ? [] : [[name, next() < 0.15 ? null : cell]])),
    );
  const key = (id, time) => ({ id: idOf(id), t: timeOf(time) });
  const range = (count) => [...Array(count).keys()];
  const scattered = (count) =>
    [...new Set(range(count).map(() => below(ids * now)))].map((n) => key(n % ids, Math.floor(n / ids)));
  const upserts = (keys) => ({ upsert: keys.map((row) => ({ ...row, ...someCells() })) });
  const newId = () => upserts([key(ids + below(3 * ids), now++)]);
  const kinds = [
    () =>
      upserts(
        range(ids)
          .filter(() => next() < 0.7)
          .map((id) => key(id, now)),
      ),
    () => upserts([key(below(ids), ++now)]),
    () => upserts(scattered(1 + below(8))),
    () => ({ delete: scattered(1 + below(30)) }),
    () => {
      const keys = scattered(6);
      return { delete: keys.slice(0, 4), ...upserts(keys.slice(2)) };
    },
    () => {
      const id = below(2 * ids);
      return { delete: range(now + 1).map((time) => key(id, time)) };
    },
    newId,
    newId,
    newId,
  ];
  return {
    first: range(ids * now).map((n) => ({ ...key(n % ids, Math.floor(n / ids)), ...cells() })),
    change: () => kinds[below(kinds.length)](),
  };
}

/** A frame's rows, read from its parts without a query. It checks what the store promises about them on the way. */
export function storedRows(rows) {
  const { layout, ids, lengths, lastTimes, dictionaries } = rows;
  const found = [];
  const series = [];
  for (const idPartition of panelOf(rows).idPartitions) {
    for (const [own, id] of idsIn(idPartition.ids).entries()) {
      const first = found.length;
      for (const { segment, starts, counts } of idPartition.parts) {
        for (let row = starts[own]; row < starts[own] + counts[own]; row++) {
          const cells = { id, t: timesOf(layout.time.type, segment.calendar)[segment.timeIndexes[row]] };
          for (const [name, column] of segment.columns) cells[name] = column.get(row);
          found.push(cells);
        }
      }
      series.push(`${id} ${found.length - first} ${found.at(-1).t}`);
    }
    for (const [name, dictionary] of dictionaries) {
      const isShared = ({ segment }) => segment.columns.get(name).chunks[0].dictionary === dictionary;
      expect(idPartition.parts.every(isShared)).toBe(true);
    }
  }
  expect(series.join()).toBe(ids.list.map((id, i) => `${id} ${lengths[i]} ${lastTimes[i]}`).join());
  expect(lengths.includes(0)).toBe(false);
  return found;
}
