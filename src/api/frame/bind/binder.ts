import { columnFrom } from '../../../data/column-from.js';
import type { DataType } from '../../../data/data-type.js';
import { FormulaError } from '../../../expr/formula-error.js';
import type { FunctionTable } from '../../../expr/function-table.js';
import { MAX_DEPTH } from '../../../expr/limits.js';
import { resolveName } from '../../../expr/names.js';
import { tooDeep } from '../../../expr/parse.js';
import { type CallNode, callNode, FRAME_ONLY, type SyntaxNode } from '../../../expr/syntax.js';
import type { Bound } from '../../../ops/bound.js';
import type { BoundWindow } from '../../../ops/window/bound-window.js';
import { Call, constantOf, frameName, type Native, textOf } from './call.js';
import { constant } from './constants.js';
import { Exactness } from './exact.js';
import { bindFormula } from './formula.js';
import { ROW_FUNCTIONS } from './row-functions.js';
import { bindTextComparison } from './text-functions.js';
import { bindWindow } from './window.js';
import { bindWindowFunction } from './window-functions.js';

const BY_UPPER_CASE = new Map(Object.entries(ROW_FUNCTIONS).map(([name, native]) => [name.toUpperCase(), native]));

/** Refuses a column's name that is not text. */
export function checkName(name: string): string {
  if (typeof name === 'string') return name;
  throw new FormulaError('BAD_ARGUMENT', `A column's name is text, not ${typeof name}.`);
}

/**
 * Checks expressions against a schema. Formulas are planned and run as an engine's are. What their doubles cannot do
 * (text, calendars, 64-bit integers and SQL's window functions) is computed first, and handed to them as columns.
 */
export class Binder {
  readonly exactness: Exactness = new Exactness(this);
  readonly #known = new Map<SyntaxNode | string, Bound>();

  constructor(
    readonly types: ReadonlyMap<string, DataType>,
    readonly functions: FunctionTable,
    /** The window of the `over` that is being bound. */
    readonly window?: BoundWindow,
    private depth = 0,
  ) {}

  /** The column that a name means. */
  resolve(name: string, node?: SyntaxNode): string {
    return this.types.has(name) ? name : resolveName(checkName(name), [...this.types.keys()], node?.span);
  }

  /** The column with exactly this name. */
  column(name: string): Bound {
    const type = this.types.get(name) as DataType;
    return this.#once(name, () => ({ type, reads: [name], whole: false, compute: ({ table }) => table.column(name) }));
  }

  bind(node: SyntaxNode): Bound {
    if (node.kind === 'name') return this.column(this.resolve(node.name, node));
    const value = constantOf(node);
    if (value !== undefined) return constant(columnFrom('lit', [value]));
    return this.#once(node, () =>
      this.nested(node, () => (node.kind === 'call' && this.apart(node)) || bindFormula(node, this)),
    );
  }

  /** The call, bound, if it is one that a formula cannot compute. */
  apart(node: CallNode): Bound | undefined {
    const native = this.#nativeOf(node);
    if (native) return this.#once(node, () => this.nested(node, () => native(new Call(node, this))));
    return bindTextComparison(node, this) ?? this.exactness.bind(node);
  }

  /** The node, bound, if it is a column or a call that is computed apart. */
  withoutFormula(node: SyntaxNode): Bound | undefined {
    return node.kind === 'name' ? this.bind(node) : node.kind === 'call' ? this.apart(node) : undefined;
  }

  /** A node that stands for an expression which is bound already. */
  nodeFor(bound: Bound): SyntaxNode {
    const node = callNode(`${FRAME_ONLY}bound`, []);
    this.#known.set(node, bound);
    return node;
  }

  /** Counts a level of a walk down a tree, which TypeScript can build to any height. */
  nested<T>(node: SyntaxNode, walk: () => T): T {
    if (++this.depth > 2 * MAX_DEPTH) throw tooDeep(node.span);
    const result = walk();
    this.depth--;
    return result;
  }

  #nativeOf(node: CallNode): Native | undefined {
    const name = frameName(node);
    if (name === undefined)
      return this.functions.lookup(node.name) ? undefined : BY_UPPER_CASE.get(node.name.toUpperCase());
    if (name !== 'over') return BY_UPPER_CASE.get(name.toUpperCase()) ?? bindWindowFunction;
    return () => {
      const window = bindWindow(node.args[1] as CallNode, this);
      const bound = new Binder(this.types, this.functions, window, this.depth).bind(node.args[0]);
      if (bound.whole) return bound;
      throw new FormulaError('BAD_WINDOW', `${textOf(node.args[0])} reads no other rows, so it needs no window.`);
    };
  }

  #once(key: SyntaxNode | string, make: () => Bound): Bound {
    const bound = this.#known.get(key) ?? make();
    this.#known.set(key, bound);
    return bound;
  }
}
