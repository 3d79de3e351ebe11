import { type GroupKeys, keysOf, namedFormulas } from '../api/engine/formulas.js';
import { type DataType, type Field, FLOAT, TIMESTAMP } from '../data/data-type.js';
import { checkMeasurable } from '../data/time/instants.js';
import { QuantframeError } from '../errors/error.js';
import { expr } from '../expr/expr.js';
import type { FunctionTable } from '../expr/function-table.js';
import { matchingNames, resolveName } from '../expr/names.js';
import { splitByTime } from '../plan/by-time.js';
import { expand, type Scope } from '../plan/expand.js';
import { Graph } from '../plan/graph.js';
import { isRowTime, nodesBeneath, type Plan, type PlanNode } from '../plan/node.js';
import { isKey } from '../plan/shuffles.js';
import { ageIn, type MaxAge } from '../runtime/max-age.js';
import type { StoredTime } from '../runtime/panel/panel.js';
import { storedBound } from '../runtime/panel/select.js';
import { typeFromSpark } from './types.js';

/** A call of the adapter, as it sends it. The driver and every task plan the same one, and so agree. */
export interface SparkRequest {
  readonly kind: 'history' | 'latest' | 'byTime';
  /** The keys of the groups of `byTime`. */
  readonly by?: GroupKeys;
  readonly formulas: string | Record<string, string>;
  /** The name and the Spark type of each column. */
  readonly columns: readonly (readonly [string, string])[];
  readonly id: string;
  readonly time: string;
  readonly functions: readonly string[];
  /** The paths of JavaScript modules with more functions. */
  readonly modules: readonly string[];
  readonly derived: Record<string, string>;
  readonly from?: string | number;
  /** The `to` of history, or the `at` of latest. */
  readonly to?: string | number;
  /** A length of time, or a number as text, because JSON has no infinity. */
  readonly maxAge?: string;
  /** Whether Spark can pass some of a row's columns through Arrow and keep the rest, as it can from 4.1 on. */
  readonly hasArrowUdf: boolean;
}

/** A request, checked and planned. */
export interface SparkQuery {
  readonly request: SparkRequest;
  /** It lists no ids, since no batch has them all. The driver checks `listed`. */
  readonly plan: Plan;
  readonly listed: Plan['listed'];
  readonly id: Field;
  readonly time: Field;
  /** The columns that the plan reads, and the keys. */
  readonly fields: ReadonlyMap<string, Field>;
  readonly last?: StoredTime;
  readonly maxAge?: MaxAge;
}

/** Spark must find two keys equal exactly when we do, which rules out collations, and times that are still text. */
const KEY_TYPES = {
  id: [/^(string|(tiny|small|big)?int)$/, 'strings or integers'],
  time: [/^(date|timestamp(_ntz)?|(tiny|small|big)?int|float|double)$/, 'dates, timestamps or numbers'],
} as const;

/** Formulas see times in milliseconds, since Spark would spell their finer digits in its session's zone. */
function plannedType(sparkType: string): DataType {
  const type = typeFromSpark(sparkType) ?? FLOAT;
  return type.kind === 'timestamp' ? TIMESTAMP : type;
}

/** Finds every mistake in a request that can be found without its rows. */
export function planQuery(request: SparkRequest, functions: FunctionTable): SparkQuery {
  const sparkTypes = new Map(request.columns);
  const fieldOf = (name: string): Field => {
    const type = typeFromSpark(sparkTypes.get(name) as string);
    if (type) return { name, type };
    throw new QuantframeError(
      'UNSUPPORTED_TYPE',
      `Column ${name} is ${sparkTypes.get(name)}, which formulas cannot use.`,
    );
  };
  const [id, time] = (['id', 'time'] as const).map((role) => {
    const name = resolveName(request[role], [...sparkTypes.keys()]);
    const [allowed, wanted] = KEY_TYPES[role];
    if (allowed.test(sparkTypes.get(name) as string)) return fieldOf(name);
    const problem = `The ${role} column ${name} is ${sparkTypes.get(name)}`;
    throw new QuantframeError('BAD_KEY', `${problem}, but must hold ${wanted}. Cast it first.`);
  });
  if (id.name === time.name) throw new QuantframeError('BAD_KEY', `${id.name} cannot be both the id and the time.`);

  const columns: Scope['columns'] = new Map([
    ...request.columns.map(([name, type]) => [name, plannedType(type)]),
    ...Object.entries(request.derived).map(([name, text]) => [name, { kind: 'derived', formula: expr(text).node }]),
  ] as never);
  const isColumn = (name: string): boolean => matchingNames(name, [...columns.keys()]).length > 0;
  const scope = { functions, isColumn, hasNumericIds: id.type.kind !== 'string' };
  const keys = keysOf({ byTime: request.kind === 'byTime', by: request.by });
  const graph = new Graph();
  const whole = expand(namedFormulas(request.formulas, scope, { keys }), { functions, columns }, graph);
  const isShared = (node: PlanNode): boolean => isKey(node, [time.name]);
  const plan = keys ? splitByTime(graph, whole, { by: Object.keys(keys), isShared }) : whole;
  const read = nodesBeneath(plan.outputs.map(({ node }) => node)).flatMap((node) =>
    node.kind === 'column' ? node.name : [],
  );
  if (read.some(isRowTime)) checkMeasurable(time.type);
  const fields = new Map(
    [id, time, ...read.filter((name) => !isRowTime(name)).map(fieldOf)].map((field) => [field.name, field]),
  );

  const { kind, from, to } = request;
  if (from !== undefined) storedBound(time, 'from_', from, 'first');
  const last = to === undefined ? undefined : storedBound(time, kind === 'latest' ? 'at' : 'to', to, 'last');
  const maxAge = Number.isNaN(Number(request.maxAge)) ? request.maxAge : Number(request.maxAge);
  if (maxAge !== undefined) ageIn(time.type, maxAge);
  return { request, plan: { ...plan, listed: new Map() }, listed: plan.listed, id, time, fields, last, maxAge };
}
