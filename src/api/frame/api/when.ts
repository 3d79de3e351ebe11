import { checkArity, limitArguments } from '../../../errors/arity.js';
import { Expr, expr, lit, type Operand } from '../../../expr/expr.js';
import { callNode, type SyntaxNode } from '../../../expr/syntax.js';
import type { ColumnsOf, ValueOf } from '../../../expr/typing.js';

type Branch = readonly [condition: SyntaxNode, value: SyntaxNode];

function chain(branches: readonly Branch[], otherwise: Operand): SyntaxNode {
  // Unlike IF, a branch whose condition is missing is passed over.
  const step = (rest: SyntaxNode, [condition, value]: Branch): SyntaxNode =>
    callNode('IF', [callNode('COALESCE', [condition, lit(false).node]), value, rest]);
  return branches.reduceRight(step, lit(otherwise).node);
}

/** The value of the first branch whose condition is true. Without `otherwise`, it is missing if none is. */
export class When<T, C extends string> extends Expr<T, C> {
  readonly #branches: readonly Branch[];

  constructor(branches: readonly Branch[]) {
    super(chain(branches, null));
    this.#branches = branches;
  }

  /** A further branch. */
  when<K extends Expr | string, V extends Operand>(condition: K, value: V): When<T | ValueOf<V>, C | ColumnsOf<K | V>> {
    return new When([...this.#branches, [expr(condition).node, lit(value).node]]);
  }

  /** The value where no condition is true. */
  otherwise<V extends Operand>(value: V): Expr<T | ValueOf<V>, C | ColumnsOf<V>> {
    return new Expr(chain(this.#branches, value));
  }

  static {
    limitArguments<Omit<When<unknown, string>, keyof Expr>>(When.prototype, {});
  }
}

/** SQL's CASE. A condition may be a formula's text, and a value that is a string is text. */
export function when<K extends Expr | string, V extends Operand>(
  condition: K,
  value: V,
): When<ValueOf<V>, ColumnsOf<K | V>> {
  checkArity('when', arguments, 2);
  return new When([[expr(condition).node, lit(value).node]]);
}
