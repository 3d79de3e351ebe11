import type { DataType } from '../../data/data-type.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { matchingNames, namedColumns } from '../../expr/names.js';
import type { Span, SyntaxNode } from '../../expr/syntax.js';
import { expand } from '../../plan/expand.js';
import type { Plan } from '../../plan/node.js';
import type { Shape } from '../generation.js';
import type { Moment } from '../timeline.js';

/** Formulas with what they mean under one set of functions and views. It remembers its plans. */
export class Query {
  /** The columns that frames must supply, each with its first place. */
  readonly columns = new Map<string, Span | undefined>();
  readonly #defined = new Map<string, { kind: 'derived'; formula: SyntaxNode }>();
  readonly #plans = new WeakMap<Shape, { joined: string; plan: Plan }>();

  constructor(
    readonly formulas: readonly (readonly [name: string, formula: SyntaxNode])[],
    readonly functions: FunctionTable,
    readonly views: Moment['views'],
  ) {
    const wanted = namedColumns(
      formulas.map(([, node]) => node),
      functions,
    );
    for (const [name, span] of wanted) {
      const found = [...views].flatMap(([view, columns]) =>
        matchingNames(name, [...columns.keys()]).map((key) => ({ view, key, formula: columns.get(key) as SyntaxNode })),
      );
      if (found.length > 1) {
        const frames = found.map(({ view }) => view).join(' and ');
        throw new FormulaError('AMBIGUOUS_FRAME', `The frames ${frames} each define ${name}.`, span);
      }
      if (found.length === 0) this.columns.set(name, span);
      for (const { key, formula } of found) {
        this.#defined.set(key, { kind: 'derived', formula });
        for (const [inner, place] of namedColumns([formula], functions))
          if (!wanted.has(inner)) wanted.set(inner, place);
      }
    }
  }

  /** The columns that views define for it. */
  get defined(): string[] {
    return [...this.#defined.keys()];
  }

  /** The plan over a frame, with some columns of other frames beside its own. */
  planFor(shape: Shape, others: readonly (readonly [string, DataType])[] = []): Plan {
    const [known, joined] = [this.#plans.get(shape), JSON.stringify(others)];
    if (known?.joined === joined) return known.plan;
    const columns = new Map([...shape.columns, ...others, ...this.#defined]);
    const plan = expand(this.formulas, { functions: this.functions, columns });
    this.#plans.set(shape, { joined, plan });
    return plan;
  }
}
