import { expect, test } from 'vitest';
import { Column } from '../../../src/data/column.js';
import { DATE, FLOAT, INTEGER, STRING, TIMESTAMP } from '../../../src/data/data-type.js';
import { Table } from '../../../src/data/table.js';
import { buildPanel } from '../../../src/ops/build-panel.js';

const [IDS, DAYS] = [300, 500];

/** As timestamps, half of the days differ from another only in their high halves. */
const timesOf = (days, type) =>
  type === DATE ? Int32Array.from(days) : BigInt64Array.from(days, (day) => BigInt(day) << 31n);

/** Rows in chunks that differ from column to column, with a dictionary for each chunk of ids. */
function tableOf(rows, timeType = DATE) {
  const chunked = (type, size, chunkOf) =>
    new Column(
      type,
      Array.from({ length: Math.ceil(rows.length / size) }, (_, i) => chunkOf(rows.slice(i * size, (i + 1) * size))),
    );
  const idChunk = (own) => {
    const ids = [IDS, ...new Set(own.map(([id]) => id))];
    const codes = new Map(ids.map((id, code) => [id, code]));
    return { values: Int32Array.from(own, ([id]) => codes.get(id)), dictionary: ids.map((id) => `S${1000 + id}`) };
  };
  return new Table([
    ['id', chunked(STRING, 40_001, idChunk)],
    [
      'day',
      chunked(timeType, 33_333, (own) => ({
        values: timesOf(
          own.map(([, day]) => day),
          timeType,
        ),
      })),
    ],
    ['x', chunked(FLOAT, 7001, (own) => ({ values: Float64Array.from(own, ([id, day]) => 1e6 * id + day) }))],
    ['n', chunked(INTEGER, 50_000, (own) => ({ values: Int32Array.from(own, ([id, day]) => id - day) }))],
  ]);
}

const ragged = (step) =>
  Array.from({ length: IDS * DAYS }, (_, i) => [Math.floor(i / DAYS), step * (i % DAYS) - 40]).filter(
    ([id, day]) => (id + day) % 11 !== 0,
  );

const scrambled = ([id, day]) => Math.imul(id + IDS * day, 0x9e3779b1);
const ORDERS = [
  ['id', 3, () => 0],
  ['date', 3, (a, b) => a[1] - b[1]],
  ['falling date', 3, (a, b) => b[1] - a[1]],
  ['date, over a thousand years', 997, (a, b) => a[1] - b[1]],
  ['chance', 3, (a, b) => scrambled(a) - scrambled(b)],
];

test.each([DATE, TIMESTAMP].flatMap((type) => ORDERS.map((order) => [type.kind, ...order, type])))(
  'puts each row of a large table with a %s, in order of %s, in its place',
  (_kind, _order, step, order, type) => {
    const rows = ragged(step);
    const found = buildPanel(tableOf(rows.toSorted(order), type), { id: 'id', time: 'day' }).idPartitions.flatMap(
      ({ ids, parts }) => {
        const [{ segment, starts, counts }] = parts;
        const [x, n] = ['x', 'n'].map((name) => segment.columns.get(name).toArray());
        const textOf = (code, row) =>
          `${ids.dictionary[code]} ${segment.calendar.values[segment.timeIndexes[row]]} ${x[row]} ${n[row]}`;
        return Array.from(ids.values).flatMap((code, i) =>
          Array.from({ length: counts[i] }, (_, row) => textOf(code, starts[i] + row)),
        );
      },
    );
    const times = timesOf(
      rows.map(([, day]) => day),
      type,
    );
    expect(found.length).toBe(rows.length);
    expect(
      rows.find(([id, day], i) => found[i] !== `S${1000 + id} ${times[i]} ${1e6 * id + day} ${id - day}`),
    ).toBeUndefined();
  },
);

test('names two rows with one key, however far apart', () => {
  const rows = ragged(1);
  expect(() => buildPanel(tableOf([...rows, rows[90_000]]), { id: 'id', time: 'day' })).toThrow(
    `at indexes 90000 and ${rows.length}`,
  );
});

test('places rows in date order whose ids span more codes than there are rows', () => {
  const [ids, days] = [70_000, 3];
  const rows = Array.from({ length: ids * days }, (_, row) => row);
  const table = Table.from({
    id: Int32Array.from(rows, (row) => 5 * (row % ids)),
    day: Int32Array.from(rows, (row) => row / ids),
    x: Float64Array.from(rows, (row) => days * (row % ids) + Math.floor(row / ids)),
  });
  const { idPartitions } = buildPanel(table, { id: 'id', time: 'day' });
  const found = idPartitions.flatMap(({ parts }) => [...parts[0].segment.columns.get('x').toArray()]);
  expect(found.length).toBe(rows.length);
  expect(found.findIndex((x, row) => x !== row)).toBe(-1);
});
