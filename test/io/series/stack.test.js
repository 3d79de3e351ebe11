import { expect, test } from 'vitest';
import { Column, Table } from '../../../src/index.js';
import { stack } from '../../../src/io/series/stack.js';
import { chunkOf } from '../tables.js';

const file = (type, cells) => ({ table: Table.from({ x: new Column(type, [chunkOf(type, cells)]) }) });
const stacked = (...files) => stack(files).column('x').toValues();

test('integers of two widths stay exact', () => {
  const files = [file({ kind: 'integer' }, [1, null]), file({ kind: 'bigint' }, [2n ** 53n + 1n])];
  expect(stacked(...files)).toEqual([1n, null, 2n ** 53n + 1n]);
});

test('dates join timestamps, unless those cannot hold them', () => {
  const ticks = file({ kind: 'timestamp', unit: 'ns' }, [5_000_000n]);
  expect(stacked(file({ kind: 'date' }, [1]), ticks)).toEqual([new Date('1970-01-02'), new Date(5)]);
  expect(() => stacked(file({ kind: 'date' }, [2_932_896]), ticks)).toThrow(
    /"9999-12-31", which cannot be converted to timestamp\[ns\]/,
  );
});

test('a date beside timestamps is midnight in their zone', () => {
  const ticks = file({ kind: 'timestamp', unit: 'ms', zone: 'America/New_York' }, [5n]);
  expect(stacked(file({ kind: 'date' }, [1]), ticks)).toEqual([new Date('1970-01-02T05:00Z'), new Date(5)]);
});
