import { FormulaError } from '../../expr/formula-error.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { matchingNames, namedColumns, unqualified } from '../../expr/names.js';
import type { NamedFormula, Span, SyntaxNode } from '../../expr/syntax.js';
import { splitByTime, type TimeGrouping } from '../../plan/by-time.js';
import { type Columns, expand } from '../../plan/expand.js';
import { Graph } from '../../plan/graph.js';
import type { IdSet, Plan, PlanNode } from '../../plan/node.js';
import { CONDITION, selected } from '../../plan/selection.js';
import type { Shape } from '../generation.js';
import type { Moment } from '../timeline.js';

/** Whether a node reads a frame's time column. */
export function isTimeOf({ columns }: Shape, node: PlanNode): boolean {
  const [, time] = columns.keys();
  return node.kind === 'column' && node.name === time;
}

/** Formulas with what they mean under one set of functions and views. It remembers its plans. */
export class Query {
  /** The columns that frames must supply, as they are written, each with its first place. */
  readonly columns = new Map<string, Span | undefined>();
  /** The same for each formula. */
  readonly columnsByFormula: readonly (readonly string[])[];
  /** The columns that views define for it, as they are written. */
  readonly defined = new Map<string, { kind: 'derived'; formula: SyntaxNode }>();
  readonly #plans = new WeakMap<Shape, Plan>();

  constructor(
    readonly formulas: readonly NamedFormula[],
    readonly functions: FunctionTable,
    readonly views: Moment['views'],
    /** The only ids whose rows are wanted. */
    readonly ids?: IdSet,
    /** If it has a row for each time and group, the names of the formulas that are the groups' keys. */
    readonly by?: readonly string[],
  ) {
    this.columnsByFormula = formulas.map(([, formula]) => this.#columnsOf(formula));
  }

  /** The names of the result's columns. */
  get resultNames(): string[] {
    return [...(this.by ? [] : ['id']), 'time', ...this.formulas.flatMap(([name]) => (name === CONDITION ? [] : name))];
  }

  /** The plan over a frame that has all its columns. */
  planFor(shape: Shape): Plan {
    const plan =
      this.#plans.get(shape) ??
      this.planOver(
        () => shape.columns,
        (node) => isTimeOf(shape, node),
      );
    this.#plans.set(shape, plan);
    return plan;
  }

  /** The plan in which each formula reads the columns that are given for its position. */
  planOver(columnsOf: (formula: number) => Columns, isShared: TimeGrouping['isShared']): Plan {
    const scopes = new Map<Columns, Columns>();
    const formulas = this.formulas.map(([name, formula], index) => {
      const own = columnsOf(index);
      if (!scopes.has(own)) scopes.set(own, new Map([...own, ...this.defined]));
      return [name, formula, scopes.get(own)] as const;
    });
    const { functions, by, ids } = this;
    const graph = new Graph();
    const plan = selected(expand(formulas, { functions, columns: new Map() }, graph), ids);
    return by ? splitByTime(graph, plan, { by, ids, isShared }) : plan;
  }

  #columnsOf(formula: SyntaxNode): string[] {
    const stored: string[] = [];
    const wanted = namedColumns([formula], this.functions);
    for (const [name, span] of wanted) {
      const definition = this.#definitionOf(name, span);
      if (definition) {
        this.defined.set(name, { kind: 'derived', formula: definition });
        for (const [inner, place] of namedColumns([definition], this.functions)) {
          if (!wanted.has(inner)) wanted.set(inner, place);
        }
        continue;
      }
      stored.push(name);
      if (!this.columns.has(name)) this.columns.set(name, span);
    }
    return stored;
  }

  #definitionOf(name: string, span: Span | undefined): SyntaxNode | undefined {
    const found = [...this.views].flatMap(([view, columns]) =>
      matchingNames(unqualified(name, view) ?? name, [...columns.keys()]).map((key) => ({
        view,
        formula: columns.get(key),
      })),
    );
    if (found.length < 2) return found[0]?.formula;
    const frames = found.map(({ view }) => view).join(' and ');
    throw new FormulaError('AMBIGUOUS_FRAME', `The frames ${frames} each define ${name}.`, span);
  }
}
