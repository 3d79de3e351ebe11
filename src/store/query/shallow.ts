import type { FunctionTable } from '../../expr/function-table.js';
import type { Absent } from '../external/remote.js';
import type { Generation } from '../generation.js';
import type { Id } from '../rows/ids.js';
import { depthOf, statisticsOf } from '../statistics.js';
import { rowsSince } from './assemble.js';
import { commonColumns, endsAlike, isSuffix } from './suffix.js';

/** By shallow and then deep generation, whether they agree in each column that has been compared. */
const verdicts = new WeakMap<Generation, WeakMap<Generation, Map<string | undefined, boolean>>>();

/** Compares a shallow frame with the rows of a store, once for each pair of generations. */
async function agreesWithStore(
  shallow: Generation,
  deep: Generation,
  stored: readonly string[],
  signal: AbortSignal,
): Promise<boolean> {
  const theirs = statisticsOf(deep);
  const endTogether = [...statisticsOf(shallow)].every(([id, { last }]) => theirs.get(id)?.last === last);
  // While a stream is ahead of the store, each message would call for another comparison.
  if (shallow.remote || deep.remote?.backlog || !endTogether) return false;
  const byDeep = verdicts.get(shallow) ?? new WeakMap();
  const known: Map<string | undefined, boolean> = byDeep.get(deep) ?? new Map();
  verdicts.set(shallow, byDeep.set(deep, known));
  const columns = [undefined, ...stored];
  if (!columns.every((name) => known.has(name))) {
    const rows = await rowsSince(deep, shallow.rows.ids.list, stored, depthOf(shallow)?.first ?? Infinity, signal);
    for (const name of columns) known.set(name, endsAlike(shallow.rows, rows, name));
  }
  return columns.every((name) => known.get(name));
}

/** The rows that a shallow frame lacks, or undefined if in these columns it is not the newest part of the deep one. */
export async function rowsLacking(
  shallow: Generation,
  deep: Generation,
  columns: readonly string[],
  functions: FunctionTable,
  signal: AbortSignal,
): Promise<Map<Id, Absent> | undefined> {
  if (deep.remote) {
    const stored = commonColumns(shallow, deep, columns, functions);
    if (!stored || !(await agreesWithStore(shallow, deep, stored, signal))) return undefined;
  } else if (!isSuffix(shallow, deep, columns, functions)) return undefined;
  const ours = statisticsOf(shallow);
  const deeper = [...statisticsOf(deep)].filter(([id, { rows }]) => rows > (ours.get(id)?.rows ?? 0));
  return new Map(deeper.map(([id, extent]) => [id, { ...extent, heldFrom: ours.get(id)?.first ?? Infinity }]));
}

/** Compares the frames of a dataset with its store ahead of any query. What fails here is left to the first query. */
export async function compareDepths(frames: readonly Generation[], signal: AbortSignal): Promise<void> {
  for (const deep of frames.filter(({ remote }) => remote)) {
    for (const shallow of frames) {
      const shared = shallow.rows.layout.fields.filter(({ name }) =>
        deep.rows.layout.fields.some((of) => of.name === name),
      );
      const names = shared.map(({ name }) => name);
      await agreesWithStore(shallow, deep, names, signal).catch(() => {});
    }
  }
}
