import { columnFrom } from '../../../data/column-from.js';
import type { DataType } from '../../../data/data-type.js';
import type { Body } from '../../../expr/declaration.js';
import { FormulaError } from '../../../expr/formula-error.js';
import type { FunctionTable } from '../../../expr/function-table.js';
import { MAX_DEPTH } from '../../../expr/limits.js';
import { resolveName } from '../../../expr/names.js';
import { tooDeep } from '../../../expr/parse.js';
import { textOf } from '../../../expr/print.js';
import { type CallNode, callNode, constantOf, type SyntaxNode, subtreesOf } from '../../../expr/syntax.js';
import { ALONG_TIME, usesBody } from '../../../expr/time-series.js';
import { type Bound, constant, derive } from '../../../ops/bound.js';
import type { BoundWindow } from '../../../ops/window/bound-window.js';
import { type BindContext, type BoundCall, bindCall } from './context.js';
import { Exactness } from './exact.js';
import { bindFormula } from './formula.js';
import { bindTextComparison } from './text-comparison.js';
import { bindUdf } from './udf.js';
import { bindWindow } from './window.js';
import { bindOverWindow } from './window-functions.js';

/** Refuses a column's name that is not text. */
export function checkName(name: string): string {
  if (typeof name === 'string') return name;
  throw new FormulaError('BAD_ARGUMENT', `A column's name is text, not ${typeof name}.`);
}

/**
 * Checks expressions against a schema. Formulas are planned and run as an engine's are. What their doubles cannot do
 * (text, calendars, 64-bit integers and SQL's window functions) is computed first, and handed to them as columns.
 */
export class Binder implements BindContext {
  readonly #exactness = new Exactness(this);
  #isWindowUsed = false;
  /** Whether the subject of the window goes both along time and across ids. */
  #isPanel = false;
  readonly #known = new Map<SyntaxNode | string, Bound>();

  constructor(
    readonly types: ReadonlyMap<string, DataType>,
    readonly functions: FunctionTable,
    private readonly window?: BoundWindow,
    private depth = 0,
  ) {}

  /** The column that a name means. */
  resolve(name: string, node?: SyntaxNode): string {
    return this.types.has(name) ? name : resolveName(checkName(name), [...this.types.keys()], node?.span);
  }

  column(name: string): Bound {
    const type = this.types.get(name) as DataType;
    return this.#once(name, () => ({ type, reads: [name], whole: false, compute: ({ table }) => table.column(name) }));
  }

  bind(node: SyntaxNode): Bound {
    if (node.kind === 'name') return this.column(this.resolve(node.name, node));
    const value = constantOf(node);
    if (value !== undefined) return constant(columnFrom('lit', [value]));
    return this.#once(node, () => this.nested(node, () => this.#onColumns(node) ?? bindFormula(node, this)));
  }

  withoutFormula(node: SyntaxNode): Bound | undefined {
    // What a cross-section compares depends on a time-series function being in the same plan, so neither may leave it.
    const kind = this.#isPanel && node.kind === 'call' && this.functions.find(node)?.body.kind;
    const staysInPlan = (kind === 'map' || kind === 'series') && this.#callsAny(node, ['cross', ...ALONG_TIME]);
    return staysInPlan ? undefined : this.#onColumns(node);
  }

  #callsAny(root: SyntaxNode, kinds: readonly Body['kind'][]): boolean {
    const callees = [...subtreesOf(root)].flatMap((node) => (node.kind === 'call' && this.functions.find(node)) || []);
    return usesBody(callees, kinds, this.functions);
  }

  #onColumns(node: SyntaxNode): Bound | undefined {
    if (node.kind !== 'call') return node.kind === 'name' ? this.bind(node) : undefined;
    const declaration = this.functions.find(node);
    if (!node.exact && declaration?.body.kind !== 'map')
      return bindTextComparison(node, this) ?? this.#exactness.bind(node);
    const bind = (): Bound => (declaration ? this.#call(bindCall(declaration, node, this)) : this.#clause(node));
    return this.#once(node, () => this.nested(node, bind));
  }

  useWindow(): BoundWindow | undefined {
    this.#isWindowUsed = true;
    return this.window;
  }

  nodeFor(bound: Bound): SyntaxNode {
    const node = { ...callNode('bound', []), exact: true };
    this.#known.set(node, bound);
    return node;
  }

  nested<T>(node: SyntaxNode, walk: () => T): T {
    if (++this.depth > 2 * MAX_DEPTH) throw tooDeep(node.span);
    const result = walk();
    this.depth--;
    return result;
  }

  #call(call: BoundCall): Bound {
    const { body } = call.declaration;
    if (body.kind !== 'map') return bindOverWindow(call, this.useWindow());
    const { type, run } = body.prepare(call);
    return derive(type, call.inputs, (columns) => run(columns));
  }

  /** The parts of an expression that are no functions of the registry. */
  #clause(node: CallNode): Bound {
    const [subject, argument] = node.args;
    if (node.name === 'as') return this.bind(subject);
    if (node.name === 'udf') return bindUdf(node, this);
    if (node.name !== 'over') throw new FormulaError('BAD_ARGUMENT', `${node.name} belongs directly in orderBy.`);
    const window = bindWindow(argument as CallNode, this);
    const inner = new Binder(this.types, this.functions, window, this.depth);
    inner.#isPanel = this.#callsAny(subject, ['cross']) && this.#callsAny(subject, ALONG_TIME);
    const bound = inner.bind(subject);
    if (inner.#isWindowUsed) return bound;
    const problem = bound.whole ? 'has its windows already' : 'reads no other rows';
    throw new FormulaError('BAD_WINDOW', `${textOf(subject)} ${problem}, so it needs no window.`);
  }

  #once(key: SyntaxNode | string, make: () => Bound): Bound {
    const bound = this.#known.get(key) ?? make();
    this.#known.set(key, bound);
    return bound;
  }
}
