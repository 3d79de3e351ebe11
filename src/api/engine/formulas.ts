import { QuantframeError } from '../../errors/error.js';
import { Expr, expr, type Formula } from '../../expr/expr.js';
import { FormulaError } from '../../expr/formula-error.js';
import { inliner, withResults } from '../../expr/own-names.js';
import { type SweepScope, swept } from '../../expr/sweeps.js';
import type { NamedFormula } from '../../expr/syntax.js';
import type { Resolved, Unchecked, ValueOf } from '../../expr/typing.js';
import type { IdSet } from '../../plan/node.js';
import { CONDITION } from '../../plan/selection.js';

/** One formula, whose result is named `value`, or several by name. */
export type Formulas = Formula | Readonly<Record<string, Formula>>;

/** The cells of a formula. The compiler cannot see into text, so it lets those be used as any type. */
type CellOf<F> = F extends string ? Unchecked : Resolved<ValueOf<F>, object>;

type Named<F> = F extends Formula ? { value: F } : F;

/** A cell for each formula, and for each that a sweep makes of it. */
export type FormulaCells<F> = { -readonly [K in keyof Named<F>]: CellOf<Named<F>[K]> | null } & {
  [K in keyof Named<F> & string as `${K}_${number}${string}`]: CellOf<Named<F>[K]> | null;
};

/** A row of a query's result. */
export type ResultRow<F> = { id: string | number | bigint; time: Date | number | bigint } & FormulaCells<F>;

/** Which rows of a result are wanted. */
export interface RowChoice {
  /** Only the rows where this is true. It can use the names of the result's columns, which come before a frame's. */
  readonly where?: Formula;
  /** Only the rows of these ids. Cross-sections still compare all ids. */
  readonly ids?: readonly (string | number | bigint)[];
}

/** The keys of groups: a column or a formula, which names its own result, a list of them, or several by name. */
export type GroupKeys = string | readonly string[] | Readonly<Record<string, Formula>>;

type KeysByName<B> = B extends string ? Record<B, B> : B extends readonly (infer K extends string)[] ? Record<K, K> : B;

/** A row of the result of `byTime`. */
export type ByTimeRow<F, B> = { time: Date | number | bigint } & FormulaCells<F> &
  ([B] extends [never] ? unknown : FormulaCells<KeysByName<B>>);

/** Whether a query has one row for each time and group. */
export interface TimeGroups<B extends GroupKeys = GroupKeys> {
  readonly byTime?: boolean;
  /** The keys of the groups. A row whose key is missing is in none. */
  readonly by?: B;
}

/** The keys of a query by name, or undefined if it does not go by time. */
export function keysOf({ byTime, by }: TimeGroups): Record<string, Formula> | undefined {
  if (!byTime && by !== undefined) throw new QuantframeError('BAD_OPTION', 'by goes with byTime: true.');
  if (!byTime) return undefined;
  if (by === undefined || (areNamed(by as Formulas) && !Array.isArray(by))) return { ...(by as object) };
  const texts = [by].flat();
  if (texts.every((text) => typeof text === 'string')) return Object.fromEntries(texts.map((text) => [text, text]));
  throw new QuantframeError(
    'BAD_OPTION',
    "by takes a column, a list of columns, or formulas by name: { decile: 'DECILE(x)' }.",
  );
}

/** What the names and lists in a query's formulas can mean. */
export interface NameScope extends SweepScope {
  isColumn(name: string): boolean;
}

/** Whether formulas are given by name. */
export function areNamed(formulas: Formulas): formulas is Readonly<Record<string, Formula>> {
  return typeof formulas === 'object' && formulas !== null && !(formulas instanceof Expr);
}

/** The trees of formulas as they are written, with the names of their results. */
function writtenFormulas(formulas: Formulas): NamedFormula[] {
  const entries = areNamed(formulas) ? Object.entries(formulas) : [['value', formulas] as const];
  if (entries.length === 0 || Array.isArray(formulas)) {
    throw new QuantframeError('BAD_ARGUMENT', "Give one formula, or several by name: { rsi: 'RSI(Price)', … }.");
  }
  return entries.map(([name, formula]) => {
    if (name !== 'id' && name !== 'time' && name !== CONDITION) return [name, expr(formula).node];
    throw new QuantframeError('BAD_ARGUMENT', `Every result has a column ${name}, so a formula needs another name.`);
  });
}

function checkDistinct(formulas: readonly NamedFormula[]): void {
  const names = new Set<string>();
  for (const [name] of formulas) {
    if (names.has(name)) throw new QuantframeError('DUPLICATE_COLUMN', `Two results are named ${name}.`);
    names.add(name);
  }
}

/** The trees of a query's keys, its results and its `where`, with sweeps and the query's own names written out. */
export function namedFormulas(
  formulas: Formulas,
  scope: NameScope,
  { where, keys = {} }: { where?: Formula; keys?: Record<string, Formula> } = {},
): NamedFormula[] {
  const inlined = (all: readonly NamedFormula[]): NamedFormula[] => {
    const inline = inliner(all, scope.isColumn);
    return all.map(([name, formula]) => [name, all.length > 1 ? inline(formula) : formula]);
  };
  const keyNames = Object.keys(keys);
  const written = inlined([...(keyNames.length > 0 ? writtenFormulas(keys) : []), ...writtenFormulas(formulas)]);
  const results = inlined(written.flatMap((formula) => swept(formula, scope)));
  checkDistinct(results);
  if (keyNames.some((name, index) => results[index][0] !== name))
    throw new FormulaError('BAD_ARGUMENT', 'A key of by cannot sweep a list.');
  if (where === undefined) return results;

  const hides = (name: string): boolean => results.every(([own]) => own !== name) && scope.isColumn(name);
  const condition = withResults(expr(where).node, [...written, ...results], hides);
  if (swept([CONDITION, condition], scope)[0][0] === CONDITION) return [...results, [CONDITION, condition]];
  throw new FormulaError('BAD_ARGUMENT', 'where cannot sweep a list. Name one result of the sweep, as in sma_20.');
}

/** The option `ids` as a plan takes it. */
export function idSetOf(ids: RowChoice['ids']): IdSet {
  if (ids === undefined) return undefined;
  if (Array.isArray(ids) && ids.every((id) => ['string', 'number', 'bigint'].includes(typeof id)))
    return new Set(ids.map(String));
  throw new QuantframeError('BAD_OPTION', "ids takes a list of ids, such as ['IBM', 'VOD'].");
}

/** Text that identifies formulas, if all of them are text. */
export function formulasKey(formulas: Formulas): string | undefined {
  const texts =
    formulas instanceof Expr
      ? [formulas]
      : Object.values(typeof formulas === 'string' ? [formulas] : (formulas ?? [0]));
  return texts.every((text) => typeof text === 'string') ? JSON.stringify(formulas) : undefined;
}
