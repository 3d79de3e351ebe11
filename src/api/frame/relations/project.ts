import { Table } from '../../../data/table.js';
import { QuantframeError } from '../../../errors/error.js';
import { printName, textOf } from '../../../expr/print.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import type { Action } from '../../../ops/action.js';
import { Batch, type Bound, readsOf } from '../../../ops/bound.js';
import { inSteps, LEAST_BATCH, Reader, ROW_COST } from '../../../ops/reader.js';
import { type Operator, type Pushdown, passedOn, type Relation } from '../../../ops/relation.js';
import { widthOf } from '../../../ops/row-buffer.js';
import type { Binder } from '../bind/binder.js';

/** A column of a projection. */
export interface Output {
  readonly name: string;
  readonly bound: Bound;
  /** How it was written, unless it is a column of the input as it is. */
  readonly node?: SyntaxNode;
}

/** An expression with the name of its column. */
export type Named = readonly [name: string, node: SyntaxNode];

/** Binds an expression as a column of a projection. */
export function outputOf([name, node]: Named, binder: Binder): Output {
  return { name, bound: binder.bind(node), node: node.kind === 'name' ? undefined : node };
}

/** A column of a projection, as `explain` shows it. */
export function printOutput({ name, bound, node }: Output): string {
  return `${printName(name)} = ${node ? textOf(node) : printName(bound.reads[0])}`;
}

/** An operator that maps each batch to another. */
export interface BatchMapping {
  /** What is asked of it, and what it asks of its input. */
  readonly pushdown: Pushdown;
  readonly asked: Pushdown;
  /** Whether it needs all rows as one batch. */
  readonly whole: boolean;
  /** The cells that it makes for each row. */
  readonly makes: readonly Pick<Bound, 'type' | 'makesText'>[];
  label(): string;
  map(table: Table, action: Action): Promise<Table>;
}

/** Plans a mapping. */
export function mapping(input: Relation, { pushdown, asked, whole, makes, label, map }: BatchMapping): Operator {
  const reader = new Reader(input, whole ? { columns: asked.columns } : asked);
  const addedWidth = widthOf(makes);
  const makesText = makes.some((made) => made.makesText);
  return {
    label,
    inputs: [reader.operator],
    async *batches(action) {
      if (whole) {
        const table = await reader.all(action, 'A window', (width) => ROW_COST.process(width) + addedWidth);
        return yield* inSteps(await map(table, action), pushdown);
      }
      const least = pushdown.stepwise || pushdown.backwards ? 1 : LEAST_BATCH;
      for await (const table of reader.batches(action, { least, addedWidth, makesText }))
        yield await map(table, action);
    },
  };
}

/** Refuses two columns of one name. */
export function checkDistinct(names: readonly string[], remedy: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name))
      throw new QuantframeError('DUPLICATE_COLUMN', `Two columns would be named ${printName(name)}. ${remedy}`);
    seen.add(name);
  }
}

/** The same rows with other columns. Those that nothing reads are never computed. */
export function project(input: Relation, outputs: readonly Output[]): Relation {
  checkDistinct(
    outputs.map(({ name }) => name),
    'Give one of them another name.',
  );
  const byName = new Map(outputs.map((output) => [output.name, output]));
  return {
    schema: outputs.map(({ name, bound }) => ({ name, type: bound.type })),
    numRows: input.numRows,
    plan(pushdown) {
      const used = pushdown.columns.map((name) => byName.get(name) as Output);
      const bounds = used.map(({ bound }) => bound);
      const conditions = passedOn(pushdown, (name) => !byName.get(name)?.node && byName.get(name)?.bound.reads[0]);
      const asked = { ...pushdown, columns: readsOf(bounds), conditions };
      const changed = used.filter(({ name, bound, node }) => node || bound.reads[0] !== name);
      if (changed.length === 0) return input.plan(asked);
      return mapping(input, {
        pushdown,
        asked,
        whole: bounds.some(({ whole }) => whole),
        makes: changed.flatMap(({ node, bound }) => (node ? bound : [])),
        label: () => `Compute ${changed.map(printOutput).join(', ')}`,
        async map(table, action) {
          const columns = await new Batch(table, action).columns(bounds);
          return new Table(
            used.map(({ name }, i) => [name, columns[i]]),
            table.numRows,
          );
        },
      });
    },
  };
}
