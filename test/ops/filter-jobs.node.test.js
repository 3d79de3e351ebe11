import { afterEach, expect, it, vi } from 'vitest';
import { allocateSource, allValid, setMissing } from '../../src/data/chunk.js';
import { Column } from '../../src/data/column.js';
import { BIGINT, BOOLEAN, DATE, FLOAT, STRING } from '../../src/data/data-type.js';
import { flatten } from '../../src/data/flatten.js';
import { WORKERS_ROWS } from '../../src/data/work.js';
import { DataFrame, Table } from '../../src/index.js';
import { sharedPool } from '../../src/runtime/workers/pool.js';

const ROWS = WORKERS_ROWS + 1003;

/** A column that workers can read in place, in two chunks. Every `gap`th row is missing. */
function column(type, cellOf, { gap, cut = 1_000_001, dictionary } = {}) {
  const [values, validity] = [allocateSource(type, ROWS), gap && allValid(ROWS)];
  for (let row = 0; row < ROWS; row++) values[row] = cellOf(row);
  for (let row = 0; gap && row < ROWS; row += gap) setMissing(validity, row);
  const whole = new Column(type, [{ values, validity, dictionary }]);
  return new Column(type, [...whole.slice(0, cut).chunks, ...whole.slice(cut).chunks]);
}

const frame = DataFrame.from(
  new Table([
    ['x', column(FLOAT, (row) => (row % 17 ? Math.sin(row) : Number.NaN))],
    ['row', new Column(FLOAT, [{ values: new Float64Array(ROWS).map((_, row) => row) }])],
    ['day', column(DATE, (row) => row >>> 10, { gap: 13, cut: 77 })],
    // As doubles, these would be NaNs.
    ['long', column(BIGINT, (row) => BigInt(-row), { gap: 5 })],
    ['text', column(STRING, (row) => row % 3, { gap: 7, dictionary: ['a', 'b', 'c'] })],
    ['flag', column(BOOLEAN, (row) => row % 2, { gap: 3, cut: 3_000_003 })],
  ]),
);

/** A column's cells and which are missing, however it is cut into chunks. */
function contentOf(kept) {
  const { values, validity = allValid(kept.length), dictionary } = flatten(kept);
  const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
  return { bytes: Buffer.concat([bytes, validity]), dictionary };
}

afterEach(() => vi.restoreAllMocks());

it.each([
  ['half of the rows', frame.filter('x > 0')],
  ['a few, by two columns', frame.filter('x > 0.999 && flag')],
  ['none', frame.filter('x > 2')],
  ['a range of dates', frame.filter("day > '1975-01-01'")],
  ['a column of flags', frame.filter('flag')],
  ['text', frame.filter("text != 'b'")],
  ['a column that is not in place', frame.filter('row > 600000')],
  ['only other columns', frame.filter('x > 0').select('row')],
])('workers keep the same rows as the calling thread, for %s', async (_, filtered) => {
  const run = vi.spyOn(sharedPool(2), 'run');
  const [sent, here] = [await filtered.collect({ threads: 2 }), await filtered.collect({ threads: 1 })];
  expect(run.mock.calls.some(([jobs]) => jobs[0].kind.name === 'filter')).toBe(true);
  expect([sent.schema, sent.numRows]).toEqual([here.schema, here.numRows]);
  for (const name of here.columnNames) {
    const [ours, theirs] = [sent, here].map((table) => contentOf(table.column(name)));
    expect([name, ours.bytes.equals(theirs.bytes), ours.dictionary]).toEqual([name, true, theirs.dictionary]);
  }
});

it('counts rows on workers without copying a column', async () => {
  expect(await frame.filter('x >= -1').count({ threads: 2 })).toBe(ROWS - Math.ceil(ROWS / 17));
});

it('stops when it is cancelled', async () => {
  const controller = new AbortController();
  const { run } = Object.getPrototypeOf(sharedPool(2));
  vi.spyOn(sharedPool(2), 'run').mockImplementation(function (jobs, signal) {
    return run.call(this, jobs, signal, () => controller.abort(new Error('enough')));
  });
  await expect(frame.filter('x > 0').collect({ threads: 2, signal: controller.signal })).rejects.toThrow('enough');
});
