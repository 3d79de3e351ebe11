import { giveBack } from '../../data/buffers.js';
import { type Field, FLOAT } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { matchArguments } from '../../expr/arguments.js';
import type { Declaration } from '../../expr/declaration.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { printName, textOf } from '../../expr/print.js';
import { type CallNode, constantOf, mapChildren, type SyntaxNode } from '../../expr/syntax.js';
import { checkTypedCall } from '../../expr/typed-call.js';
import type { Edits } from '../rows/edits.js';
import { HIDDEN, type Layout } from '../rows/rows.js';
import { asCells, concatCells, type MutableCells } from './cells.js';
import { type Fold, foldOf, type Grouped } from './folds.js';
import { type RowFormula, rowFormula } from './row-formula.js';

interface BarAggregate {
  readonly text: string;
  readonly fold: Fold;
  /** The names of its inputs, and the columns of its state. */
  readonly inputs: readonly string[];
  readonly state: readonly Field[];
  /** Its value, as formulas over aggregates read it. */
  readonly result: Field;
}

/** The columns of bars: aggregates of the rows that they are made from, and formulas over those. */
export class BarColumns {
  /** What users see. */
  readonly fields: Field[] = [];
  /** What the folds go on from. A column that is one aggregate is often the first of its own state. */
  readonly state: Field[] = [];
  readonly #inputs = new Map<string, RowFormula>();
  readonly #aggregates: BarAggregate[] = [];
  readonly #formulas = new Map<string, RowFormula>();

  constructor(
    columns: readonly (readonly [name: string, formula: SyntaxNode])[],
    readonly source: Layout,
    readonly functions: FunctionTable,
  ) {
    for (const [name, tree] of columns) {
      if ([source.id.name, source.time.name].includes(name) || name.startsWith(HIDDEN)) {
        throw new QuantframeError('DUPLICATE_COLUMN', `The bars have the key ${name}, so a column needs another name.`);
      }
      const over = this.#overAggregates(tree, name);
      const formula = rowFormula(
        over,
        this.#aggregates.map(({ result }) => result),
        functions,
      );
      this.#formulas.set(name, formula);
      this.fields.push({ name, type: formula.type });
    }
  }

  /** The columns of the source that the aggregates read. */
  get reads(): Set<string> {
    return new Set([...this.#inputs.values()].flatMap(({ reads }) => reads.map(({ name }) => name)));
  }

  /** The first aggregate that needs all rows of a bar at once, as it was written. */
  get needsAllRows(): string | undefined {
    return this.#aggregates.find(({ fold }) => fold.whole)?.text;
  }

  /** Whether a formula runs JavaScript, which may throw. Then a change cannot be left until the bars are read. */
  get mayFail(): boolean {
    return [...this.#inputs.values(), ...this.#formulas.values()].some(({ mayFail }) => mayFail);
  }

  /** Rows of the source, with the aggregates' inputs in place of their own cells. */
  inputsOf(rows: Edits): Edits {
    const { length } = rows.ids;
    const { id, time } = this.source;
    const known = new Map<Field, MutableCells>();
    const cellsOf = (field: Field): MutableCells => {
      const given = field === id ? rows.ids : field === time ? rows.times : rows.cells.get(field.name);
      if (!known.has(field)) known.set(field, asCells(field.type, given, length));
      return known.get(field) as MutableCells;
    };
    const cells = new Map<string, MutableCells>();
    for (const [name, input] of this.#inputs) cells.set(name, input.compute(cellsOf, length));
    return { ...rows, cells: cells as never };
  }

  /** Adds results of `inputsOf` to the state of some bars, and puts each of their columns beside that. */
  update(bars: Map<string, MutableCells>, count: number, batches: readonly Edits[], grouped: Grouped): void {
    const given = new Map<string, MutableCells>();
    for (const [name, { type }] of this.#inputs) {
      const own = batches.map(({ cells, ids }) => asCells(type, cells.get(name), ids.length));
      given.set(name, concatCells(type, own, grouped.codes.length));
    }
    const inputNamed = (name: string): MutableCells => given.get(name) as MutableCells;
    const results = new Map<Field, MutableCells>();
    for (const { fold, inputs, state, result } of this.#aggregates) {
      const own = state.map(({ name }) => bars.get(name) as MutableCells);
      fold.add(own, inputs.map(inputNamed), grouped);
      results.set(result, fold.finish?.(own) ?? own[0]);
    }
    giveBack([...given.values()].filter((cells) => cells instanceof Float64Array));
    for (const [name, formula] of this.#formulas)
      bars.set(
        name,
        formula.compute((field) => results.get(field) as MutableCells, count),
      );
  }

  /** In text, `sum(x)` is the aggregate and `SUM(x, n)` the moving sum. */
  #aggregateCalled({ name, args, exact }: CallNode): Declaration | undefined {
    const declaration = this.functions.find({ name, exact: true });
    if (declaration?.body.kind !== 'aggregate') return undefined;
    return exact || args.length <= declaration.parameters.length ? declaration : undefined;
  }

  /** A tree with each aggregate replaced by the name of its result. `column` is the name of the whole tree. */
  #overAggregates(node: SyntaxNode, column?: string): SyntaxNode {
    if (node.kind === 'name') {
      const problem = `${printName(node.name)} must be inside an aggregate, such as sum or last.`;
      throw new FormulaError('BAD_AGGREGATE', problem, node.span);
    }
    const declaration = node.kind === 'call' && this.#aggregateCalled(node);
    if (!declaration) return mapChildren(node, (child) => this.#overAggregates(child));
    const text = textOf(node);
    const aggregate = this.#aggregates.find((known) => known.text === text) ?? this.#add(declaration, node, column);
    return { kind: 'name', name: aggregate.result.name };
  }

  #add(declaration: Declaration, call: CallNode, column: string | undefined): BarAggregate {
    const { id, time, fields } = this.source;
    const inputs: string[] = [];
    const typeOf = (argument: SyntaxNode): Field['type'] => {
      const input = rowFormula(argument, [id, time, ...fields], this.functions);
      inputs.push(textOf(argument));
      this.#inputs.set(textOf(argument), input);
      return input.type;
    };
    const { values } = matchArguments(declaration, call);
    const { types, constants } = checkTypedCall(declaration, values, { typeOf, constantOf }, call.span);
    const { summary } = declaration.body as Declaration['body'] & { kind: 'aggregate' };
    const fold = foldOf(summary(constants), types);
    const text = textOf(call);
    const state = fold.state.map((type, i) => ({
      name: i === 0 && !fold.finish && column !== undefined ? column : `${HIDDEN}${text} ${i}`,
      type,
    }));
    const result = { name: text, type: fold.finish ? FLOAT : fold.state[0] };
    const aggregate = { text, fold, inputs, state, result };
    this.state.push(...state);
    this.#aggregates.push(aggregate);
    return aggregate;
  }
}
