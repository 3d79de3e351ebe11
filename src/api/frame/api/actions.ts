import { columnFrom } from '../../../data/column-from.js';
import { isNumeric } from '../../../data/data-type.js';
import { Table } from '../../../data/table.js';
import { QuantframeError } from '../../../errors/error.js';
import { avg, count, max, min, stddev } from '../../../generated/column-builders.js';
import { Action, type ActionOptions } from '../../../ops/action.js';
import { Reader, ROW_COST } from '../../../ops/reader.js';
import { namesOf, type Operator, type Pushdown, type Relation, typesOf } from '../../../ops/relation.js';
import { Binder } from '../bind/binder.js';
import { aggregate } from '../relations/group.js';
import { planLimit } from '../relations/limit.js';
import type { Named } from '../relations/project.js';
import { defaultFunctions } from './functions.js';

/** Objects for more cells than this could exhaust the JavaScript heap, which is much smaller than memory. */
const MOST_CELLS = 10_000_000;

function tasksOf({ tasks = 1, inputs }: Operator): number {
  return inputs.reduce((sum, input) => sum + tasksOf(input), tasks);
}

function start(name: string, relation: Relation, pushdown: Pushdown, options: ActionOptions): [Reader, Action] {
  const [action, reader] = [new Action(name, options), new Reader(relation, pushdown)];
  action.total = tasksOf(reader.operator);
  return [reader, action];
}

/** Every row. */
export async function collect(relation: Relation, options: ActionOptions = {}): Promise<Table> {
  const [reader, action] = start('collect', relation, { columns: namesOf(relation) }, options);
  const table = await reader.all(action, 'collect', ROW_COST.keep);
  action.advance(Infinity);
  return table;
}

/** The rows a batch at a time, each read only once the one before has been used. */
export async function* batches(
  name: string,
  relation: Relation,
  pushdown: Pushdown,
  options: ActionOptions,
): AsyncGenerator<Table> {
  const [reader, action] = start(name, relation, pushdown, options);
  for await (const table of reader.tables(action)) yield reader.join([table]);
  action.advance(Infinity);
}

/** How many rows there are. No column is read unless a filter or join needs it. */
export async function countRows(relation: Relation, options: ActionOptions): Promise<number> {
  const [reader, action] = start('count', relation, { columns: [] }, options);
  let rows = relation.numRows ?? 0;
  if (relation.numRows === undefined) for await (const table of reader.tables(action)) rows += table.numRows;
  action.advance(Infinity);
  return rows;
}

/** The first or last `rows` rows, which are to become objects. */
export async function end(
  name: 'head' | 'tail',
  relation: Relation,
  rows: number,
  options: ActionOptions,
): Promise<Table> {
  const { schema, numRows } = relation;
  const check = (size: number): void => {
    if (size * Math.max(schema.length, 4) <= MOST_CELLS) return;
    const problem = `${name} would make objects of ${size.toLocaleString('en-US')} rows, and the limit is ten million cells.`;
    throw new QuantframeError('TOO_LARGE', `${problem} Use collect, which gives columns.`);
  };
  check(Math.min(rows, numRows ?? 0));
  const pushdown = { columns: namesOf(relation), backwards: name === 'tail' };
  // One row past the limit is enough to refuse.
  const most = Math.min(rows, Math.floor(MOST_CELLS / Math.max(schema.length, 4)) + 1);
  const [reader, action] = start(name, { schema, plan: () => planLimit(relation, pushdown, most) }, pushdown, options);
  const table = await reader.all(action, name);
  check(table.numRows);
  action.advance(Infinity);
  return table;
}

/** The count, mean, standard deviation, least and greatest value of each column of numbers. */
export async function describe(relation: Relation, options: ActionOptions): Promise<Table> {
  const statistics = { count, mean: avg, stddev, min, max };
  const names = relation.schema.flatMap(({ name, type }) => (isNumeric(type) ? [name] : []));
  const results = names.flatMap((name, i) =>
    Object.entries(statistics).map(([key, of]): Named => [`${key} ${i}`, of(name).node]),
  );
  const [row] = (
    await collect(aggregate(relation, [], results, new Binder(typesOf(relation.schema), defaultFunctions())), options)
  ).toRows();
  const cells = (i: number) => Object.keys(statistics).map((key) => Number(row[`${key} ${i}`] ?? Number.NaN));
  let label = 'summary';
  while (names.includes(label)) label += '_';
  const columns = [[label, Object.keys(statistics)] as const, ...names.map((name, i) => [name, cells(i)] as const)];
  return new Table(columns.map(([name, values]) => [name, columnFrom(name, values)]));
}
