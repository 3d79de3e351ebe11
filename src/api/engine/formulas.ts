import type { Value } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { Expr, expr, type Formula } from '../../expr/expr.js';
import type { SyntaxNode } from '../../expr/syntax.js';
import type { Resolved, ValueOf } from '../../expr/typing.js';

/** One formula, whose result is named `value`, or several by name. */
export type Formulas = Formula | Readonly<Record<string, Formula>>;

/** The cells of a formula. The compiler cannot see into text, so those may be of any type. */
type CellOf<F> = F extends string ? Value : Resolved<ValueOf<F>, object>;

/** A row of a query's result. */
export type ResultRow<F> = { id: string | number | bigint; time: Date | number | bigint } & (F extends Formula
  ? { value: CellOf<F> | null }
  : { -readonly [K in keyof F]: CellOf<F[K]> | null });

/** The trees of a query's formulas, with the names of their results. */
export function namedFormulas(formulas: Formulas): [name: string, formula: SyntaxNode][] {
  const several = typeof formulas === 'object' && formulas !== null && !(formulas instanceof Expr);
  const entries = several ? Object.entries(formulas) : [['value', formulas] as const];
  if (entries.length === 0 || Array.isArray(formulas)) {
    throw new QuantframeError('BAD_ARGUMENT', "Give one formula, or several by name: { rsi: 'RSI(Price)', … }.");
  }
  return entries.map(([name, formula]) => {
    if (name !== 'id' && name !== 'time') return [name, expr(formula).node];
    throw new QuantframeError('BAD_ARGUMENT', `Every result has a column ${name}, so a formula needs another name.`);
  });
}

/** Text that identifies formulas, if all of them are text. */
export function formulasKey(formulas: Formulas): string | undefined {
  const texts =
    formulas instanceof Expr
      ? [formulas]
      : Object.values(typeof formulas === 'string' ? [formulas] : (formulas ?? [0]));
  return texts.every((text) => typeof text === 'string') ? JSON.stringify(formulas) : undefined;
}
