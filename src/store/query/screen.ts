import { takeTable } from '../../data/cells/take-rows.js';
import type { Table } from '../../data/table.js';
import type { Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { resolveName } from '../../expr/names.js';
import { keepWhere } from '../../ops/filter.js';
import { orderedRows } from '../../ops/sort/order-rows.js';
import { CONDITION } from '../../plan/selection.js';

/** The order and the length of a result. */
export interface Arrangement {
  /** Columns of the result, each with or without `desc`: `'Sector, rsi desc'`, or a list. Missing values go last. */
  readonly sort?: string | readonly string[];
  /** The most rows to give. */
  readonly limit?: number;
}

/** The columns that `sort` names, among those of a result. */
function sortKeys({ sort = [] }: Arrangement, names: readonly string[]): { name: string; descending: boolean }[] {
  return (typeof sort === 'string' ? sort.split(',') : sort).map((key) => {
    const words = key.trim();
    const direction = names.includes(words) ? undefined : /[ :](asc|desc)$/i.exec(words)?.[1];
    const name = direction ? words.slice(0, -direction.length - 1).trim() : words;
    return { name: resolveName(name.replace(/^`(.*)`$/s, '$1'), names), descending: direction?.length === 4 };
  });
}

/** Refuses a `sort` or a `limit` that does not fit a result with these columns. */
export function checkArrangement({ sort, limit }: Arrangement, names: readonly string[]): void {
  if (limit !== undefined && !((Number.isInteger(limit) || limit === Infinity) && limit >= 0)) {
    throw new QuantframeError('BAD_OPTION', `limit must be a whole number from 0 up, not ${String(limit)}.`);
  }
  if (sort === undefined) return;
  if (![sort].flat().every((key) => typeof key === 'string')) {
    throw new QuantframeError('BAD_OPTION', "sort takes names of the result's columns, such as 'rsi desc'.");
  }
  sortKeys({ sort }, names);
}

/** The rows of a result for which its query's `where` is true, in the order and up to the number asked for. */
export function* screened(result: Table, arrangement: Arrangement): Work<Table> {
  const names = result.columnNames.filter((name) => name !== CONDITION);
  const condition = result.columns.get(CONDITION);
  const table = condition ? yield* keepWhere(result, names, condition) : result;
  const keys = sortKeys(arrangement, names).map(({ name, descending }) => ({ column: table.column(name), descending }));
  const limit = Math.min(arrangement.limit ?? Infinity, table.numRows);
  if (keys.length === 0) return limit < table.numRows ? table.slice(0, limit) : table;
  const rows = yield* orderedRows(keys, table.numRows);
  return yield* takeTable(table, names, [rows.subarray(0, limit)]);
}
