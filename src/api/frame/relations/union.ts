import { cellsBeside } from '../../../data/cells/constants.js';
import { requireCommonType } from '../../../data/common-type.js';
import { type Field, typeName } from '../../../data/data-type.js';
import { QuantframeError } from '../../../errors/error.js';
import { callNode } from '../../../expr/syntax.js';
import { constant, converted } from '../../../ops/bound.js';
import { Reader } from '../../../ops/reader.js';
import { namesOf, type Relation, typesOf } from '../../../ops/relation.js';
import type { Binder } from '../bind/binder.js';
import { type Output, project } from './project.js';

/** A frame that is united with itself again and again has twice the parts each time. */
const MAX_PARTS = 1_000_000;

const unions = new WeakMap<Relation, { readonly sides: readonly [Relation, Relation]; readonly parts: number }>();

/** The relations beneath a tree of unions, in order. They run as one operator, however the tree was built. */
function partsOf(relation: Relation): Relation[] {
  const parts: Relation[] = [];
  for (let stack = [relation], next = stack.pop(); next; next = stack.pop()) {
    const sides = unions.get(next)?.sides;
    if (sides) stack.push(sides[1], sides[0]);
    else parts.push(next);
  }
  return parts;
}

function conformed(part: Relation, schema: readonly Field[], binderOf: (relation: Relation) => Binder): Relation {
  const types = new Map(part.schema.map(({ name, type }) => [name, typeName(type)]));
  if (schema.every(({ name, type }) => types.get(name) === typeName(type))) return part;
  const binder = binderOf(part);
  const outputs = schema.map(({ name, type }): Output => {
    if (!types.has(name))
      return { name, bound: constant(cellsBeside(type, [null], name)), node: { kind: 'literal', value: null } };
    if (types.get(name) === typeName(type)) return { name, bound: binder.column(name) };
    const node = callNode('.cast', [
      { kind: 'name', name },
      { kind: 'literal', value: typeName(type) },
    ]);
    return { name, bound: converted(binder.column(name), type, name), node };
  });
  return project(part, outputs);
}

/** Refuses two relations unless their columns have the same names. */
export function checkSameColumns(owner: string, first: Relation, second: Relation): void {
  const names = new Set(namesOf(first));
  const others = new Set(namesOf(second));
  const odd = [...names, ...others].find((name) => !names.has(name) || !others.has(name));
  if (odd === undefined) return;
  const problem = `${owner} needs the same columns on both sides, but only the ${names.has(odd) ? 'first' : 'second'} has ${odd}.`;
  throw new QuantframeError('UNKNOWN_COLUMN', problem);
}

/**
 * The rows of one relation and then another's. Columns are matched by name, and widened to a type that holds both. One
 * that a side lacks is missing in its rows.
 */
export function union(first: Relation, second: Relation, binderOf: (relation: Relation) => Binder): Relation {
  const types = typesOf(first.schema);
  for (const { name, type } of second.schema) types.set(name, requireCommonType(name, types.get(name) ?? type, type));
  const schema = Array.from(types, ([name, type]) => ({ name, type }));
  const sides = [conformed(first, schema, binderOf), conformed(second, schema, binderOf)] as const;
  const parts = sides.reduce((sum, side) => sum + (unions.get(side)?.parts ?? 1), 0);
  if (parts > MAX_PARTS) {
    const remedy = 'Collect it and start a new frame from that, or use DataFrame.fromSource.';
    throw new QuantframeError('TOO_LARGE', `A union can have at most a million parts. ${remedy}`);
  }
  const relation: Relation = {
    schema,
    numRows: first.numRows === undefined || second.numRows === undefined ? undefined : first.numRows + second.numRows,
    plan(pushdown) {
      const readers = partsOf(relation).map((part) => new Reader(part, pushdown));
      return {
        label: () => 'Union',
        inputs: readers.map(({ operator }) => operator),
        async *batches(action) {
          for (const reader of pushdown.backwards ? readers.toReversed() : readers) yield* reader.tables(action);
        },
      };
    },
  };
  unions.set(relation, { sides, parts });
  return relation;
}
