import { describe, expect, it } from 'vitest';
import { allValid, isValid, setMissing } from '../../src/data/chunk.js';
import { Column } from '../../src/data/column.js';
import { BOOLEAN, INTEGER } from '../../src/data/data-type.js';
import { take } from '../../src/data/take.js';
import { DataFrame, Table } from '../../src/index.js';

const ROWS = 70_001;
const cells = (make) => Array.from({ length: ROWS }, (_, row) => make(row));
const COLUMNS = {
  row: cells((row) => row),
  long: cells((row) => (row % 5 ? -1n - BigInt(row) : null)),
  text: cells((row) => (row % 7 ? `t${row % 11}` : null)),
  flag: cells((row) => (row % 3 ? row % 4 === 0 : null)),
};

describe('a filter of cells of every width, with gaps', () => {
  it.each([
    ['row % 2 == 1', (row) => row % 2 === 1],
    ['row % 100 == 1', (row) => row % 100 === 1],
    ['row > 100', (row) => row > 100],
    ['row < 0', () => false],
    ['flag', (row) => COLUMNS.flag[row]],
    ["text != 't3'", (row) => COLUMNS.text[row] && COLUMNS.text[row] !== 't3'],
    ["'t3' < text", (row) => COLUMNS.text[row] > 't3'],
  ])('keeps the rows where %s', async (condition, passes) => {
    const table = await DataFrame.from(COLUMNS).filter(condition).collect();
    for (const [name, all] of Object.entries(COLUMNS))
      expect(table.column(name).toValues()).toEqual(all.filter((_, row) => passes(row)));
  });
});

it('compares text whatever the codes of its missing cells', async () => {
  const chunk = { values: Int32Array.of(0, -5, 1, 99), validity: Uint8Array.of(0b0101), dictionary: ['a', 'b'] };
  const frame = DataFrame.from(new Table([['text', new Column({ kind: 'string' }, [chunk])]]));
  const table = await frame.withColumn('is', "text == 'b'").collect();
  expect(table.column('is').toValues()).toEqual([false, null, true, null]);
});

it.each([
  [BOOLEAN, Uint8Array],
  [INTEGER, Int32Array],
])('takes many rows of a chunk of %o with gaps, of which negative ones are missing', (_, Class) => {
  const chunk = { values: new Class(1001).map((_, row) => row % 2), validity: allValid(1001) };
  for (let row = 0; row < 1001; row += 3) setMissing(chunk.validity, row);
  const rows = new Int32Array(803).map((_, i) => (i % 10 ? (7 * i) % 1001 : -1));
  const { values, validity } = take(chunk, rows);
  expect(Array.from(rows, (_, i) => (isValid(validity, i) ? values[i] : null))).toEqual(
    Array.from(rows, (row) => (row >= 0 && row % 3 ? row % 2 : null)),
  );
  expect(take(chunk, new Int32Array(803).fill(1)).validity).toBeUndefined();
});
