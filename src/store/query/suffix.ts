import { isMissing } from '../../data/chunk.js';
import { typeName } from '../../data/data-type.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { expand } from '../../plan/expand.js';
import { fingerprintOf } from '../../plan/explain.js';
import { nodesBeneath, rootsOf } from '../../plan/node.js';
import type { Part } from '../../runtime/panel/panel.js';
import { timesOf } from '../../runtime/panel/times.js';
import type { Generation } from '../generation.js';
import { mapIdPartitions, panelOf, type Rows } from '../rows/rows.js';

const known = new WeakMap<Rows, WeakMap<Rows, Map<string, boolean>>>();

/** Gives a function that lists a series' last cells in a column, newest first. */
function readerOf(rows: Rows, name: string | undefined): (series: number, count: number) => unknown[] {
  const places = mapIdPartitions(panelOf(rows).idPartitions, ({ parts }, first, end) =>
    new Array<[Part[], number]>(end - first).fill([parts.toReversed(), first]),
  ).flat();
  return (series, count) => {
    const [[parts, first], cells] = [places[series], [] as unknown[]];
    for (const { segment, starts, counts } of parts) {
      const chunk = name === undefined ? undefined : segment.columns.get(name)?.chunks[0];
      const times = timesOf(rows.layout.time.type, segment.calendar);
      const start = starts[series - first];
      for (let row = start + counts[series - first] - 1; row >= start && cells.length < count; row--) {
        if (!chunk) cells.push(times[segment.timeIndexes[row]]);
        else
          cells.push(
            isMissing(chunk, row) ? null : (chunk.dictionary?.[chunk.values[row] as number] ?? chunk.values[row]),
          );
      }
    }
    return cells;
  };
}

/** Whether each series of `shallow` ends its namesake in `deep`, in one column or else in its times. */
export function endsAlike(shallow: Rows, deep: Rows, name: string | undefined): boolean {
  const byDeep = known.get(shallow) ?? new WeakMap<Rows, Map<string, boolean>>();
  const byName = byDeep.get(deep) ?? new Map<string, boolean>();
  known.set(shallow, byDeep.set(deep, byName));
  const key = JSON.stringify([name]);
  if (!byName.has(key)) {
    const [ours, theirs] = [readerOf(shallow, name), readerOf(deep, name)];
    const alike = deep.ids.find(shallow.ids.list).every((twin, series) => {
      const count = shallow.lengths[series];
      const cells = twin < 0 ? [] : theirs(twin, count);
      return cells.length === count && ours(series, count).every((cell, row) => cell === cells[row]);
    });
    byName.set(key, alike);
  }
  return byName.get(key) as boolean;
}

/** The stored columns behind some columns, if two frames derive those alike and have keys of the same types. */
export function commonColumns(
  a: Generation,
  b: Generation,
  names: readonly string[],
  functions: FunctionTable,
): string[] | undefined {
  const keyTypes = ({ rows: { layout } }: Generation): string =>
    `${typeName(layout.id.type)} ${typeName(layout.time.type)}`;
  const formulas = names.map((name) => [name, { kind: 'name', name }] as const);
  const [ours, theirs] = [a, b].map(({ shape: { columns } }) => expand(formulas, { functions, columns }));
  if (keyTypes(a) !== keyTypes(b) || fingerprintOf(rootsOf(ours)) !== fingerprintOf(rootsOf(theirs))) return undefined;
  return nodesBeneath(rootsOf(ours)).flatMap((node) => (node.kind === 'column' ? node.name : []));
}

/** Whether two frames are wholly in memory, and one holds the newest rows of the other in these columns. */
export function isSuffix(
  shallow: Generation,
  deep: Generation,
  names: readonly string[],
  functions: FunctionTable,
): boolean {
  const stored = !shallow.remote && !deep.remote && commonColumns(shallow, deep, names, functions);
  return !!stored && [undefined, ...stored].every((name) => endsAlike(shallow.rows, deep.rows, name));
}
