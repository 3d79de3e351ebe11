import { expect, it } from 'vitest';
import { concat } from '../../../src/data/cells/columns.js';
import { takeRows } from '../../../src/data/cells/take-rows.js';
import { columnFrom } from '../../../src/data/column-from.js';
import { finish } from '../../../src/data/work.js';

const CELLS = {
  floats: (row) => row / 2,
  text: (row) => `t${row % 150}`,
  bigints: (row) => 2n ** 60n + BigInt(row),
  booleans: (row) => row % 3 === 0,
};

it.each(Object.keys(CELLS))('takes a few rows of %s from several chunks, in the order of the list', (kind) => {
  const cells = Array.from({ length: 400 }, (_, row) => (row % 7 === 0 ? null : CELLS[kind](row)));
  const part = (from, to) => columnFrom('x', cells.slice(from, to));
  const column = concat(part(0, 101), part(101, 103), part(103, 300), part(300, 400));
  for (const rows of [[399, 0, 101, -1, 100, 103, 102, 399, 14, 300], [-1], []]) {
    const taken = finish(takeRows(column, [Int32Array.from(rows)], false));
    expect(taken.toValues()).toEqual(rows.map((row) => cells[row] ?? null));
  }
});
