// Programs add columns in loops, so a chain of `withColumn` is bound and run in time that is linear in its length. No link
// lists the columns that it leaves alone, and neighbouring links run as one operator.

import type { DataType, Field } from '../../../data/data-type.js';
import { Table } from '../../../data/table.js';
import type { Action } from '../../../ops/action.js';
import { Batch, readsOf } from '../../../ops/bound.js';
import { type Operator, type Pushdown, passedOn, type Relation, typesOf } from '../../../ops/relation.js';
import { mapping, type Output, printOutput } from './project.js';

/** One `withColumns` of a chain. */
interface Link {
  readonly input: Relation;
  readonly outputs: ReadonlyMap<string, Output>;
  /** The types of its columns, until the next link takes the map over. */
  types?: Map<string, DataType>;
}

/** What a link has to compute for an action. */
interface Projection {
  readonly outputs: readonly Output[];
  /** The columns that it is the last to read. */
  readonly dropped: readonly string[];
  readonly whole: boolean;
}

const links = new WeakMap<Relation, Link>();

/** The links that end in a relation, the last one first. */
function chainOf(relation: Relation): Link[] {
  const chain: Link[] = [];
  for (let link = links.get(relation); link; link = links.get(link.input)) chain.push(link);
  return chain;
}

function schemaOf(relation: Relation): Field[] {
  const chain = chainOf(relation).reverse();
  const types = typesOf(chain[0].input.schema);
  for (const { outputs } of chain) for (const [name, { bound }] of outputs) types.set(name, bound.type);
  return Array.from(types, ([name, type]) => ({ name, type }));
}

/** What each link must compute for a reader, the last one first, and what the links together ask of their input. */
function prune(chain: readonly Link[], pushdown: Pushdown): { projections: Projection[]; asked: Pushdown } {
  const live = new Set(pushdown.columns);
  let { conditions } = pushdown;
  const projections = chain.map((link): Projection => {
    conditions = passedOn({ conditions }, (name) => {
      const output = link.outputs.get(name);
      return output ? !output.node && output.bound.reads[0] : name;
    });
    const outputs = [...link.outputs.values()].filter(({ name }) => live.delete(name));
    const dropped = readsOf(outputs.map(({ bound }) => bound)).filter((name) => !live.has(name));
    for (const name of dropped) live.add(name);
    return { outputs, dropped, whole: outputs.some(({ bound }) => bound.whole) };
  });
  return { projections, asked: { ...pushdown, columns: [...live], conditions } };
}

async function compute(projections: readonly Projection[], table: Table, action: Action): Promise<Table> {
  const columns = new Map(table.columns);
  for (const { outputs, dropped } of projections) {
    const bounds = outputs.map(({ bound }) => bound);
    const reads = readsOf(bounds).map((name) => [name, columns.get(name) ?? table.column(name)] as const);
    const results = await new Batch(new Table(reads, table.numRows), action).columns(bounds);
    for (const name of dropped) columns.delete(name);
    for (const [i, { name }] of outputs.entries()) columns.set(name, results[i]);
  }
  return new Table(columns, table.numRows);
}

/** Plans the last links as one operator. Those before the first window, and those after the last, still stream. */
function planChain(relation: Relation, pushdown: Pushdown): Operator {
  const chain = chainOf(relation);
  const all = prune(chain, pushdown).projections;
  const whole = all.find(({ outputs }) => outputs.length > 0)?.whole ?? false;
  const end = whole ? all.findLastIndex((link) => link.whole) + 1 : all.findIndex((link) => link.whole);
  const fused = end < 0 ? chain : chain.slice(0, end);
  const { input } = fused[fused.length - 1];
  const { projections, asked } = prune(fused, pushdown);
  const used = projections.filter(({ outputs }) => outputs.length > 0).reverse();
  if (used.length === 0) return input.plan(asked);
  return mapping(input, {
    pushdown,
    asked,
    whole,
    makes: used.flatMap(({ outputs }) => outputs.map(({ bound }) => bound)),
    label: () => `Compute ${used.map(({ outputs }) => outputs.map(printOutput).join(', ')).join(', then ')}`,
    map: (table, action) => compute(used, table, action),
  });
}

/** Every column, with some replaced in place and others added. `bind` must not keep the types that it is given. */
export function extend(input: Relation, bind: (types: ReadonlyMap<string, DataType>) => readonly Output[]): Relation {
  const previous = links.get(input);
  const types = previous?.types ?? typesOf(input.schema);
  const outputs = new Map(bind(types).map((output) => [output.name, output]));
  if (previous) previous.types = undefined;
  for (const [name, { bound }] of outputs) types.set(name, bound.type);
  let schema: Field[] | undefined;
  const relation: Relation = {
    get schema() {
      schema ??= schemaOf(relation);
      return schema;
    },
    numRows: input.numRows,
    plan: (pushdown) => planChain(relation, pushdown),
  };
  links.set(relation, { input, outputs, types });
  return relation;
}
