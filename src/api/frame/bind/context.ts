import type { DataType } from '../../../data/data-type.js';
import { matchArguments } from '../../../expr/arguments.js';
import type { TypedCall } from '../../../expr/column-bodies.js';
import type { Declaration } from '../../../expr/declaration.js';
import { FormulaError } from '../../../expr/formula-error.js';
import type { FunctionTable } from '../../../expr/function-table.js';
import { type CallNode, constantOf, type Span, type SyntaxNode } from '../../../expr/syntax.js';
import { checkTypedCall } from '../../../expr/typed-call.js';
import type { Bound } from '../../../ops/bound.js';
import type { BoundWindow } from '../../../ops/window/bound-window.js';

/** What the parts of the binder ask of it, as they walk down an expression. */
export interface BindContext {
  readonly types: ReadonlyMap<string, DataType>;
  readonly functions: FunctionTable;
  /** The window of the `over` that is being bound, for a call that reads other rows. */
  useWindow(): BoundWindow | undefined;
  /** The column with exactly this name. */
  column(name: string): Bound;
  bind(node: SyntaxNode): Bound;
  /** The node, bound, if it is a column or a call that is computed on columns and not by a formula. */
  withoutFormula(node: SyntaxNode): Bound | undefined;
  /** A node that stands for an expression which is bound already. */
  nodeFor(bound: Bound): SyntaxNode;
  /** Counts a level of a walk down a tree, which TypeScript can build to any height. */
  nested<T>(node: SyntaxNode, walk: () => T): T;
}

/** A checked call, with its arguments that have a value in each row. */
export interface BoundCall extends TypedCall {
  readonly declaration: Declaration;
  readonly inputs: readonly Bound[];
}

/** Refuses a list of ids, which only an engine's formulas take. */
export function refuseIds(span: Span | undefined): never {
  throw new FormulaError('BAD_ARGUMENT', 'A DataFrame takes no list of ids. Filter its rows with isIn.', span);
}

/** Checks a call of a function that works on typed columns, and binds its inputs. */
export function bindCall(declaration: Declaration, node: CallNode, binder: BindContext): BoundCall {
  const { values, ids } = matchArguments(declaration, node);
  if (ids) refuseIds(node.span);
  const inputs: Bound[] = [];
  const typeOf = (argument: SyntaxNode): DataType => inputs[inputs.push(binder.bind(argument)) - 1].type;
  return { ...checkTypedCall(declaration, values, { typeOf, constantOf }, node.span), declaration, inputs };
}
