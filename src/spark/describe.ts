import { Column } from '../data/column.js';
import { Table } from '../data/table.js';
import { buildPanel } from '../ops/build-panel.js';
import { checkListedIds } from '../runtime/panel/select.js';
import type { SparkQuery } from './query.js';
import type { SparkStage } from './stage.js';
import { typeToSpark } from './types.js';

/** All that the adapter needs to know of a query. Types are Spark's. */
export interface Description {
  /** The exact names of the id and the time. */
  readonly keys: readonly string[];
  /** The input columns that the first stage reads. One may come twice, as numbers and as text. */
  readonly columns: readonly string[];
  readonly stages: readonly { readonly by: SparkStage['by']; readonly types: readonly string[] }[];
  /** The names of the formulas, and the types of all that the last stage gives. */
  readonly names: readonly string[];
  readonly types: readonly string[];
  /** The ids that the formulas list, each of which must exist. */
  readonly listed: readonly string[];
  /** The only ids whose rows matter, if not all do. */
  readonly only: readonly string[] | null;
}

/** Describes a query. Given the listed ids that were `found`, it first refuses any other. */
export async function describe(
  query: SparkQuery,
  stages: readonly SparkStage[],
  found?: readonly string[],
): Promise<Description> {
  const { request, plan, listed, id, time, fields } = query;
  if (found) {
    const ids = Table.from({ id: found, time: found.map(() => 0) });
    checkListedIds(buildPanel(ids, { id: 'id', time: 'time' }), { ...plan, listed });
  }
  const last = stages[stages.length - 1];
  const { schema } = await last.run(new Table(last.reads.map(({ name, type }) => [name, new Column(type, [])])));
  // Times that a formula gives are of the same sort as those that it reads.
  const timestamp = [...fields.values()].findLast(({ type }) => type.kind === 'timestamp')?.type;
  const keys = last.by === 'row' ? [] : [...(plan.byTime ? [] : [id.type]), time.type];
  const results = schema.slice(keys.length).map(({ type }) => (type.kind === 'timestamp' ? (timestamp ?? type) : type));
  return {
    keys: [id.name, time.name],
    columns: stages[0].reads.map(({ name }) => name.split('\0')[0]),
    stages: stages.map(({ by, reads }) => ({ by, types: reads.map(({ type }) => typeToSpark(type)) })),
    names: schema.slice(keys.length).map(({ name }) => name),
    types: [...keys, ...results].map(typeToSpark),
    listed: [...listed.keys()],
    // For latest, any id may have the newest row, from which ages are measured.
    only: request.kind === 'history' && plan.universe ? [...plan.universe] : null,
  };
}
