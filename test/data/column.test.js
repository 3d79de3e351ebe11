import { expect, it } from 'vitest';
import { Table } from '../../src/index.js';

it('slices across chunks as an array would', () => {
  const parts = [[], [0, 1, 2], [], [null], [4, 5], []].map((cells) => Table.from({ n: cells }));
  const table = Table.concat(parts[0].schema, parts);
  const [cells, positions] = [
    [0, 1, 2, null, 4, 5],
    [-9, -2, 0, 1.5, 3, 4, 6, Infinity, Number.NaN, undefined],
  ];
  for (const start of positions) {
    for (const end of positions) {
      const slice = table.slice(start, end);
      expect(slice.column('n').toValues()).toEqual(cells.slice(start, end));
      expect(slice.numRows).toBe(cells.slice(start, end).length);
    }
  }
});
