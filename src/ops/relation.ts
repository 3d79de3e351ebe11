import type { DataType, Field } from '../data/data-type.js';
import type { Condition } from '../data/source.js';
import type { Table } from '../data/table.js';
import type { Action } from './action.js';

/** What an operator asks of its input. Passing this down is how columns, filters and limits reach the sources. */
export interface Pushdown {
  readonly columns: readonly string[];
  /** Rows that fail any of these may be left out. */
  readonly conditions?: readonly Condition[];
  /** Batches are to be small, since the reader may stop early. */
  readonly stepwise?: boolean;
  /** The last batch is to come first. Rows within a batch keep their order. It implies `stepwise`. */
  readonly backwards?: boolean;
  /** No more than this many rows will be used, counted from the end if `backwards`. */
  readonly rows?: number;
}

/** One node of a plan that is ready to run. */
export interface Operator {
  /** What `explain` says about it. */
  label(): string;
  readonly inputs: readonly Operator[];
  /** The progress that it reports itself, if any. */
  readonly tasks?: number;
  /** Tables with at least the columns that were asked for. */
  batches(action: Action): AsyncIterable<Table>;
}

/** A frame's rows, as a logical plan. Making one checks names and types, and reads nothing. */
export interface Relation {
  readonly schema: readonly Field[];
  /** How many rows there are, if that is known without reading any. */
  readonly numRows?: number;
  /** The rows themselves, if they are a table already. */
  readonly table?: Table;
  plan(pushdown: Pushdown): Operator;
}

/** The names of a relation's columns. */
export function namesOf({ schema }: Pick<Relation, 'schema'>): string[] {
  return schema.map(({ name }) => name);
}

/** The type of each column, by name. */
export function typesOf(schema: readonly Field[]): Map<string, DataType> {
  return new Map(schema.map(({ name, type }) => [name, type]));
}

/** The fields with these names, in the same order. */
export function fieldsOf({ schema }: Pick<Relation, 'schema'>, names: readonly string[]): Field[] {
  const fields = new Map(schema.map((field) => [field.name, field]));
  return names.map((name) => fields.get(name) as Field);
}

/** The names in any of the lists, each once. */
export function merged(...lists: readonly (readonly string[])[]): string[] {
  return [...new Set(([] as string[]).concat(...lists))];
}

/** The conditions on some columns, under the names that those have in an input. */
export function passedOn(
  { conditions = [] }: Pick<Pushdown, 'conditions'>,
  nameIn: (name: string) => string | false | undefined,
): Condition[] {
  return conditions.flatMap((condition) => {
    const column = nameIn(condition.column);
    return typeof column === 'string' ? { ...condition, column } : [];
  });
}

/** The operators of `collect`, each above those that it reads. */
export function explain(relation: Relation): string {
  const lines = (operator: Operator, depth: number): string[] => [
    '  '.repeat(depth) + operator.label(),
    ...operator.inputs.flatMap((input) => lines(input, depth + 1)),
  ];
  return lines(relation.plan({ columns: namesOf(relation) }), 0).join('\n');
}
