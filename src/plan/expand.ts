import { BOOLEAN, type DataType, FLOAT, STRING, TIMESTAMP, type Value } from '../data/data-type.js';
import { matchArguments } from '../expr/arguments.js';
import { treeOf } from '../expr/composition.js';
import { type Declaration, parameterAt } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import type { FunctionTable } from '../expr/function-table.js';
import { MAX_CALLS, MAX_DEPTH } from '../expr/limits.js';
import { namedColumns, resolveName } from '../expr/names.js';
import { tooDeep } from '../expr/parse.js';
import type { CallNode, Span, SyntaxNode } from '../expr/syntax.js';
import { isTimeSeries } from '../expr/time-series.js';
import { alignedArguments, asColumn } from './alignment.js';
import { type Argument, checkNumbers, constantIn, isNull, settingsOf, unifyCells } from './check.js';
import { lowerDecision } from './decision.js';
import { framesOf, Graph } from './graph.js';
import { intersect, unite } from './id-sets.js';
import { type CheckedCall, lower } from './lower.js';
import { columnNode, keepExact, lowerMap } from './map.js';
import { applyMask, checkRunsAlongTime, maskOf, type SeriesScope, skipsGaps } from './masks.js';
import type { IdSet, Plan, PlanNode, Term } from './node.js';
import { Recurrences } from './recurrence/recurrences.js';

/** A column of one frame: its type or, if it is derived, its formula. */
export type OwnColumn = DataType | { readonly kind: 'derived'; readonly formula: SyntaxNode };

/** In a plan over several frames, a column of one of them. */
interface FrameColumn {
  readonly kind: 'of frame';
  readonly frame: string;
  readonly name: string;
  readonly columns: ReadonlyMap<string, OwnColumn>;
}

/** The columns that formulas can name. */
export type Columns = ReadonlyMap<string, OwnColumn | FrameColumn>;

/** What the names in a formula can mean. */
export interface Scope {
  readonly functions: FunctionTable;
  readonly columns: Columns;
}

/** What names mean in a formula, or in the body of a function. Each part of that is expanded once. */
interface Environment extends SeriesScope {
  readonly columns: Columns;
  /** The frame that has those columns, if the plan reads several. */
  readonly frames: readonly string[];
  /** The function's arguments, by lower-case name. */
  readonly args: ReadonlyMap<string, Term>;
  readonly done: Map<SyntaxNode, Term>;
  /** The ids that the calls around the body are restricted to. */
  readonly ids?: IdSet;
  /** The functions that the body can call. */
  readonly functions: FunctionTable;
  readonly isBody?: boolean;
}

function badId(span: Span | undefined): FormulaError {
  return new FormulaError('BAD_ARGUMENT', "An id is a number, or text in quotes: 'IBM'.", span);
}

class Expander {
  readonly listed = new Map<string, Span | undefined>();
  readonly crossSections: IdSet[] = [];
  readonly #outermost = new Map<Columns, Environment>();
  readonly #graph: Graph;
  readonly recurrences: Recurrences;
  readonly #deriving: { name: string; formula: SyntaxNode }[] = [];
  #calls = 0;
  #depth = 0;

  constructor(
    readonly functions: FunctionTable,
    graph: Graph,
  ) {
    this.#graph = graph;
    this.recurrences = new Recurrences(graph);
  }

  /** The environment of a formula that is in no function's body. */
  top(columns: Columns, frames: readonly string[] = []): Environment {
    const { functions } = this;
    const environment = this.#outermost.get(columns) ?? {
      columns,
      frames,
      functions,
      args: new Map(),
      done: new Map(),
    };
    this.#outermost.set(columns, environment);
    return environment;
  }

  term(syntax: SyntaxNode, environment: Environment): Term {
    if (syntax.kind === 'literal') return { node: this.#literal(syntax.value) };
    if (syntax.kind === 'list') {
      throw new FormulaError(
        'BAD_ARGUMENT',
        "A list of ids goes last in a call: RSI(Price, 14, ['IBM']).",
        syntax.span,
      );
    }
    if (syntax.kind === 'name')
      return environment.args.get(syntax.name.toLowerCase()) ?? this.#column(syntax.name, syntax.span, environment);
    // Text is held to MAX_DEPTH by the parser. This leaves room for the insides of the functions that it calls.
    if (++this.#depth > MAX_DEPTH + 100) throw tooDeep(syntax.span);
    const term = environment.done.get(syntax) ?? this.#call(syntax, environment);
    environment.done.set(syntax, term);
    this.#depth--;
    return term;
  }

  #literal(value: Value): PlanNode {
    if (typeof value === 'string') return this.#graph.constant(value, STRING);
    const type = typeof value === 'boolean' ? BOOLEAN : value instanceof Date ? TIMESTAMP : FLOAT;
    return this.#graph.constant(Number(value ?? Number.NaN), type);
  }

  #column(written: string, span: Span | undefined, { columns, frames }: Environment): Term {
    const name = columns.has(written) ? written : resolveName(written, [...columns.keys()], span);
    const column = columns.get(name) ?? FLOAT;
    if (column.kind === 'of frame') return this.#column(column.name, span, this.top(column.columns, [column.frame]));
    if (column.kind !== 'derived') return { node: columnNode(this.#graph, name, column, frames) };
    const start = this.#deriving.findIndex(({ formula }) => formula === column.formula);
    if (start >= 0 || this.#deriving.length > MAX_DEPTH) {
      const path = [...this.#deriving.slice(start).map((outer) => outer.name), name].join(' → ');
      throw new FormulaError('CYCLE', `A derived column cannot use itself: ${path}.`, span);
    }
    this.#deriving.push({ name, formula: column.formula });
    const term = this.term(column.formula, this.top(columns));
    this.#deriving.pop();
    return { ...term, node: asColumn(this.#graph, term.node, frames) };
  }

  #call(syntax: CallNode, environment: Environment): Term {
    if (++this.#calls > MAX_CALLS) {
      throw new FormulaError('TOO_LARGE', `The formulas expand to more than ${MAX_CALLS} calls.`, syntax.span);
    }
    const { functions } = environment;
    const declaration = functions.calleeOf(syntax);
    const { body } = declaration;
    const { values, gaps, reset, output, ids: listed } = matchArguments(declaration, syntax);
    if (gaps) checkRunsAlongTime(declaration, 'gaps', gaps, functions);
    if (reset) checkRunsAlongTime(declaration, 'reset', reset, functions);
    const skips = !!gaps && skipsGaps(declaration, gaps, this.term(gaps, environment).node);
    const resets = reset ? this.#withKey(environment.resets, this.term(reset, environment).node) : environment.resets;
    const restriction = intersect([environment.ids, this.#idList(listed, environment)]);
    const terms: Term[] = [];
    const plan = (value: SyntaxNode): PlanNode => terms[terms.push(this.term(value, environment)) - 1].node;
    const restricted = (node: PlanNode): Term => ({
      node,
      ids: intersect([restriction, ...terms.map(({ ids }) => ids)]),
    });
    if (body.kind === 'recurrence') {
      return restricted(
        this.recurrences.plan({ declaration, syntax, values, skips, scope: { mask: environment.mask, resets }, plan }),
      );
    }
    if (body.kind === 'switch') return restricted(plan(values[1 + Number(constantIn(plan(values[0])))]));
    if (body.kind === 'map') return restricted(lowerMap(this.#graph, declaration, values, plan, syntax.span));

    const given = values.map((value, i): Argument => {
      const parameter = parameterAt(declaration, i);
      const isKeyList = parameter.name === 'by' && value.kind === 'list';
      terms.push(isKeyList ? this.#keys(value.items, environment) : this.term(value, environment));
      return { parameter, syntax: value, node: terms[i].node, keys: terms[i].keys };
    });
    const ids = intersect([restriction, ...terms.map((term) => term.ids)]);
    const mask = skips
      ? maskOf(this.#graph, this.#inputsOf(syntax, environment, given), environment.mask)
      : environment.mask;
    const call = { ...this.#checked(declaration, given, ids), mask, resets };
    if (body.kind === 'formula') {
      const inner = { ...environment, ids: restriction, mask, resets };
      const result = this.#composed(call, treeOf(body, output), terms, inner, syntax.span);
      const [kept] = alignedArguments(this.#graph, skips && mask ? [mask] : [], { whole: false, frames: [] });
      const node = applyMask(this.#graph, result.node, kept);
      return { node, ids: intersect([result.ids, ids]) };
    }
    if (body.kind === 'decision') return { node: lowerDecision(this.#graph, call, environment.args.values()), ids };
    if (body.kind === 'cross') this.#noteCrossSection(call);
    const forText = body.kind === 'row' ? body.forText : undefined;
    const onText = forText && call.cellType.kind === 'string' && functions.lookup(forText);
    if (onText) return restricted(lowerMap(this.#graph, onText, values, plan, syntax.span));
    const node = lower(this.#graph, body, call);
    if (declaration.result === 'cell' && !forText) {
      keepExact(this.#graph, node, call.args, (args) => lower(this.#graph, body, { ...call, args, cellType: STRING }));
    }
    return { node, ids };
  }

  #keys(items: readonly SyntaxNode[], environment: Environment): Term {
    const terms = items.map((item) => this.term(item, environment));
    const keys = terms.map(({ node }) => node);
    return { node: keys[0] ?? this.#literal(null), keys, ids: intersect(terms.map(({ ids }) => ids)) };
  }

  /** Records the ids that a cross-section compares, and the one that it names if it is `OF`. */
  #noteCrossSection({ args, ids }: CheckedCall): void {
    const named = args.find(({ parameter }) => parameter.name === 'id');
    if (named && isNull(named.node)) throw badId(named.syntax.span);
    if (named) this.listed.set(String(constantIn(named.node)), named.syntax.span);
    this.crossSections.push(named ? undefined : ids);
  }

  /** Expands the body of a composed function in place. `terms` are its arguments, and `outer` is where it is called. */
  #composed(
    { declaration, args }: CheckedCall,
    body: SyntaxNode,
    terms: readonly Term[],
    outer: Environment,
    span?: Span,
  ): Term {
    const nodes = args.map(({ node }) => node);
    const frames = framesOf([...nodes, ...(outer.resets ?? [])]);
    const mayMisalign = this.crossSections.length > 0 || frames.length > 0;
    const runsAlongTime = mayMisalign && isTimeSeries(declaration, outer.functions);
    const whole = runsAlongTime && outer.functions.isBuiltIn(declaration);
    const aligned = runsAlongTime ? alignedArguments(this.#graph, nodes, { whole, frames }) : nodes;
    const named = args.map(
      ({ parameter }, i) => [parameter.name.toLowerCase(), { ...terms[i], node: aligned[i] }] as const,
    );
    const functions = outer.functions.visibleTo(declaration);
    try {
      const result = this.term(body, { ...outer, args: new Map(named), done: new Map(), functions, isBody: true });
      return whole ? { ...result, node: asColumn(this.#graph, result.node, frames) } : result;
    } catch (error) {
      if (!(error instanceof FormulaError) || outer.isBody) throw error;
      throw new FormulaError(error.code, `Inside ${declaration.name}: ${error.problem}`, span);
    }
  }

  /** Keys are only compared for equality, which must not round them. One that is constant never changes. */
  #withKey(keys: readonly PlanNode[] = [], key: PlanNode): readonly PlanNode[] {
    return key.kind === 'constant' ? keys : [...keys, this.#graph.exact.get(key)?.text ?? key];
  }

  /** What a call reads: its arguments, and any columns that the body of its function names. */
  #inputsOf(call: CallNode, { columns, functions }: Environment, given: readonly Argument[]): PlanNode[] {
    const named = namedColumns([{ ...call, args: [], named: [] }], functions);
    const read = Array.from(named, ([name, span]) => this.#column(name, span, this.top(columns)));
    return [...given, ...read].map(({ node }) => node);
  }

  #checked(declaration: Declaration, given: readonly Argument[], ids: IdSet): CheckedCall {
    checkNumbers(declaration, given);
    const settings = settingsOf(declaration, given);
    const cells = given.filter(({ parameter }) => parameter.kind === 'cell');
    const [cellType, nodes] = unifyCells(this.#graph, declaration, cells);
    let next = 0;
    const nodeOf = ({ parameter, node }: Argument): PlanNode => {
      if (parameter.kind === 'choice' && parameter.numbered) return this.#graph.constant(settings[parameter.name]);
      return parameter.kind === 'cell' ? nodes[next++] : node;
    };
    const args = given.map((arg) => ({ ...arg, node: nodeOf(arg) }));
    return { declaration, args, settings, cellType, ids };
  }

  #idList(items: readonly SyntaxNode[] | undefined, environment: Environment): IdSet {
    const idOf = (item: SyntaxNode): string => {
      const node = item.kind === 'call' ? this.term(item, environment).node : undefined;
      const value = item.kind === 'literal' ? item.value : node?.kind === 'constant' ? node.value : null;
      if (value === null) throw badId(item.span);
      if (!this.listed.has(String(value))) this.listed.set(String(value), item.span);
      return String(value);
    };
    return items && new Set(items.map(idOf));
  }
}

/**
 * Checks named formulas, which may each have their own columns, and turns them into nodes. Every mistake in a formula is
 * found here or by the parser.
 */
export function expand(
  formulas: Iterable<readonly [name: string, formula: SyntaxNode, columns?: Columns]>,
  scope: Scope,
  graph: Graph = new Graph(),
): Plan {
  const expander = new Expander(scope.functions, graph);
  const outputs = Array.from(formulas, ([name, formula, columns = scope.columns]) => ({
    name,
    ...expander.term(formula, expander.top(columns)),
  }));
  const universe = unite([...expander.crossSections, ...outputs.map(({ ids }) => ids)]);
  return { outputs: expander.recurrences.finish(outputs), universe, listed: expander.listed };
}
