import { deepFreeze } from '../../../data/freeze.js';
import { limitArguments } from '../../../errors/arity.js';
import type { Expr } from '../../../expr/expr.js';
import { lit } from '../../../expr/expr.js';
import type { CallNode, SyntaxNode } from '../../../expr/syntax.js';
import type { InputColumns } from '../../../expr/typing.js';
import { keyNodes } from './arguments.js';

/** The rows that a function sees, as in Spark. It never changes: each method gives a new one. */
export class WindowSpec<C extends string = never> {
  readonly node: CallNode;
  /** For the compiler alone, the columns that it reads. */
  declare readonly columns?: C;
  readonly unboundedPreceding: number = -Infinity;
  readonly currentRow: number = 0;
  readonly unboundedFollowing: number = Infinity;

  constructor(named: CallNode['named'] = []) {
    this.node = deepFreeze({ kind: 'call', name: 'window', args: [], named, exact: true });
    Object.freeze(this);
  }

  #with<D extends string>(key: string, items: readonly SyntaxNode[], replaced = [key]): WindowSpec<D> {
    return new WindowSpec([
      ...this.node.named.filter(([name]) => !replaced.includes(name)),
      [key, { kind: 'list', items }],
    ]);
  }

  /** Rows with equal keys form a partition. Without this, all rows are one. */
  partitionBy<K extends readonly (string | Expr)[]>(...keys: K): WindowSpec<C | InputColumns<K[number]>> {
    return this.#with('partitionBy', keyNodes(keys));
  }

  /** The order within a partition. Rows that tie keep the frame's order. */
  orderBy<K extends readonly (string | Expr)[]>(...keys: K): WindowSpec<C | InputColumns<K[number]>> {
    return this.#with('orderBy', keyNodes(keys));
  }

  /** A frame from `start` to `end` rows after this one: `rowsBetween(-4, 0)`. Either may be infinite. */
  rowsBetween(start: number, end: number): WindowSpec<C> {
    return this.#with('rows', [lit(start).node, lit(end).node], ['rows', 'range']);
  }

  /** A frame of the rows whose order key is from `start` to `end` past this row's: `rangeBetween('-30d', 0)`. */
  rangeBetween(start: number | string, end: number | string): WindowSpec<C> {
    return this.#with('range', [lit(start).node, lit(end).node], ['rows', 'range']);
  }

  static {
    limitArguments<WindowSpec<string>>(WindowSpec.prototype, { partitionBy: Infinity, orderBy: Infinity });
  }
}

/** Where every window starts: `Window.partitionBy('id').orderBy('date')`. Alone, it is all rows in no order. */
export const Window: WindowSpec = /* @__PURE__ */ new WindowSpec();
