// `fillna` and `dropna`.

import { cellsBeside } from '../../../data/cells/constants.js';
import { encodeRows, mapSlices } from '../../../data/cells/slices.js';
import { mayLack } from '../../../data/chunk.js';
import { Column } from '../../../data/column.js';
import { BOOLEAN, type DataType, isNumeric, type Value } from '../../../data/data-type.js';
import { toNumbers } from '../../../data/numbers.js';
import { SLICE_ROWS, type Work } from '../../../data/work.js';
import { QuantframeError } from '../../../errors/error.js';
import { checkOptions } from '../../../errors/options.js';
import { lit } from '../../../expr/expr.js';
import { callNode } from '../../../expr/syntax.js';
import { type Bound, converted, derive } from '../../../ops/bound.js';
import type { Binder } from '../bind/binder.js';
import type { Output } from '../relations/project.js';
import { checkCount } from './arguments.js';

/** The options of `dropna`. */
export interface DropnaOptions<Name = string> {
  /** Whether a row goes if `any` of its cells is missing, which is the default, or only if `all` are. */
  readonly how?: 'any' | 'all';
  /** In place of that, how many cells a row must have to stay. */
  readonly thresh?: number;
  /** The columns that count. The default is all of them. */
  readonly subset?: readonly Name[];
}

function suits(value: Value, type: DataType): boolean {
  if (value instanceof Date) return type.kind === 'date' || type.kind === 'timestamp';
  return typeof value === 'number' || typeof value === 'bigint' ? isNumeric(type) : typeof value === type.kind;
}

function filled(name: string, given: Value, binder: Binder): Output {
  const { type } = binder.column(name);
  const isWhole = type.kind === 'integer' || type.kind === 'bigint';
  const value = isWhole && typeof given === 'number' ? Math.trunc(given) : given;
  const literal = lit(value).node;
  cellsBeside(type, [value], `fillna of ${name}`);
  const node = callNode('COALESCE', [{ kind: 'name', name }, literal]);
  return { name, node, bound: converted(binder.bind(node), type, name) };
}

/** The columns that `fillna` replaces. One value fills those of its own kind, and leaves the others alone. */
export function fillings(fill: unknown, subset: readonly string[] | undefined, binder: Binder): Output[] {
  const refuse = (): never => {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      'fillna takes a value and perhaps a list of columns, or { column: value }.',
    );
  };
  if (fill === null || fill === undefined || Array.isArray(fill)) refuse();
  if (typeof fill === 'object' && !(fill instanceof Date)) {
    if (subset) refuse();
    return Object.entries(fill as object).map(([name, value]) => filled(binder.resolve(name), value, binder));
  }
  const names = subset ?? [...binder.types.keys()];
  return names.flatMap((name) =>
    suits(fill as Value, binder.column(name).type) ? [filled(name, fill as Value, binder)] : [],
  );
}

/** Whether each row has at most so many missing cells. Columns that can have none are not read. */
function haveFewMissing(columns: readonly Column[], rows: number, most: number): Work<Column> {
  const lacking = columns.filter(({ chunks }) => chunks.some(mayLack));
  const counts = new Int32Array(Math.min(rows, SLICE_ROWS));
  const flags = new Column(BOOLEAN, [{ values: new Uint8Array(rows) }]);
  return mapSlices(flags, BOOLEAN, ({ values }, offset) => {
    counts.fill(0);
    for (const column of lacking) {
      const numbers = encodeRows(column, toNumbers, offset, offset + values.length);
      for (let row = 0; row < numbers.length; row++) counts[row] += Number(Number.isNaN(numbers[row]));
    }
    for (let row = 0; row < values.length; row++) values[row] = Number(counts[row] <= most);
    return { values };
  });
}

/** The condition that the rows which `dropna` keeps meet. */
export function hasEnoughCells(options: DropnaOptions, binder: Binder): Bound {
  checkOptions('dropna', options, ['how', 'thresh', 'subset']);
  const { how = 'any', thresh, subset = [...binder.types.keys()] } = options;
  if (how !== 'any' && how !== 'all') throw new QuantframeError('BAD_OPTION', `how is 'any' or 'all', not ${how}.`);
  const names = [subset].flat().map((name) => binder.resolve(name));
  const least = thresh === undefined ? (how === 'any' ? names.length : 1) : checkCount('thresh', thresh);
  const inputs = names.map((name) => binder.column(name));
  return derive(BOOLEAN, inputs, (columns, { table }) => haveFewMissing(columns, table.numRows, names.length - least));
}
