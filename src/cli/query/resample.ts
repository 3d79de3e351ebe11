import { DataFrame } from '../../api/frame/data-frame.js';
import type { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import type { Expr } from '../../expr/expr.js';
import { first, last, max, min, sum } from '../../generated/column-builders.js';
import { findName } from '../../io/input/names.js';

/** The flags that make bars. */
export interface ResampleFlags {
  readonly resample?: string;
  readonly zone?: string;
  readonly offset?: string;
  readonly threads?: number;
}

const SKIP = { ignoreNulls: true };
const opening = (name: string): Expr => first(name, SKIP) as Expr;
const closing = (name: string): Expr => last(name, SKIP) as Expr;
const BAR_COLUMNS = ['Open', 'High', 'Low', 'Close', 'Volume'];
const PRICES = ['price', 'last', 'close', 'mid'];
const SIZES = ['volume', 'vol', 'size', 'qty', 'quantity'];

/** For each usual column of a bar, how it is made, and the columns of ticks that it can be made from. */
const USUAL = new Map<string, readonly [(name: string) => unknown, readonly string[]]>([
  ['open', [opening, PRICES]],
  ['high', [max, PRICES]],
  ['low', [min, PRICES]],
  ['close', [closing, PRICES]],
  ...SIZES.map((name) => [name, [sum, SIZES]] as const),
]);

/** The columns to read for bars that have these. */
export function tickColumns(uses: readonly string[]): string[] {
  return [...new Set(uses.flatMap((name) => [name, ...(USUAL.get(name.toLowerCase())?.[1] ?? [])]))];
}

/** Bars with the columns that a query uses. Any that is not a usual one has its last value. */
export function resampled(
  table: Table,
  { id, time, uses }: { id: string; time: string; uses: readonly string[] },
  { resample, zone, offset, threads }: ResampleFlags,
): Promise<Table> {
  if (table.numRows === 0) throw new QuantframeError('NO_ROWS', 'The files have no rows to make bars of.');
  const names = table.columnNames.filter((name) => name !== id && name !== time);
  const columns = new Map<string, unknown>();
  const add = (used: string): boolean => {
    const [aggregate, sources] = USUAL.get(used.toLowerCase()) ?? [closing, []];
    const own = findName(used, names);
    const source = own ?? sources.map((name) => findName(name, names)).find(Boolean);
    const name = own ?? findName(used, [...columns.keys()]) ?? used;
    if (source) columns.set(name, aggregate(source));
    return source !== undefined;
  };
  // The error for a misspelt name offers the columns that the bars have.
  if (uses.map(add).includes(false)) for (const name of [...names, ...BAR_COLUMNS]) add(name);
  const bars = DataFrame.from(table).resample(time, resample as string, { by: id, zone, offset });
  return bars.agg(Object.fromEntries(columns) as never).collect({ threads }) as Promise<Table>;
}
