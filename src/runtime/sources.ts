import type { Chunk } from '../data/chunk.js';
import { take } from '../data/take.js';
import { checkMeasurable } from '../data/time/instants.js';
import { NS_PER_MS, stepOf } from '../data/time/time.js';
import { isRowTime, type PlanNode, ROW_TIME, readName } from '../plan/node.js';
import type { Codec } from './codec.js';
import { type IdPartition, type Panel, type Part, type Segment, total } from './panel/panel.js';
import { membership } from './panel/select.js';
import type { RunTable, TaskInput } from './tasks/fragments.js';
import type { BufferList } from './tasks/job.js';

const timeChunks = new WeakMap<Segment, Chunk>();

/** A segment's chunk of any column but the id. */
export function chunkOf(panel: Panel, segment: Segment, name: string): Chunk {
  const column = segment.columns.get(name);
  if (column || name !== panel.time.name) return column?.chunks[0] as Chunk;
  const times = timeChunks.get(segment) ?? take(segment.calendar, segment.timeIndexes);
  timeChunks.set(segment, times);
  return times;
}

const runTables = new WeakMap<readonly Part[], RunTable>();

/** The runs of an id partition's parts as one table, which all its columns share. */
function runTableOf(parts: readonly Part[]): RunTable {
  const stride = parts.length;
  const joined = (key: 'starts' | 'counts'): Int32Array => {
    if (stride === 1) return parts[0][key];
    const table = new Int32Array(total(parts.map((part) => part[key].length)));
    for (const [index, { [key]: own }] of parts.entries())
      for (let series = 0; series < own.length; series++) table[series * stride + index] = own[series];
    return table;
  };
  const table = runTables.get(parts) ?? { starts: joined('starts'), counts: joined('counts'), stride };
  runTables.set(parts, table);
  return table;
}

/** Where a task finds a column, or the membership of a list of ids, for one id partition. */
export function sourceOf(
  panel: Panel,
  idPartition: IdPartition,
  node: PlanNode,
  codec: Codec,
  buffers: BufferList,
): TaskInput {
  if (node.kind !== 'column')
    return { each: membership(idPartition, node.kind === 'members' ? new Set(node.ids) : undefined) };
  if (node.name === panel.id.name) return { each: codec.load(node, panel.id.type, idPartition.ids).slice() };
  const fieldNamed = (wanted: string) => panel.fields.find(({ name }) => name === wanted);
  const { name, type } = fieldNamed(readName(node)) ?? fieldNamed(node.name) ?? panel.time;
  if (isRowTime(node.name) && name === panel.time.name) checkMeasurable(type);
  if (node.name === ROW_TIME.nanoseconds && name === panel.time.name && stepOf(type) >= NS_PER_MS) {
    return { each: new Float64Array(idPartition.ids.values.length) };
  }
  const { parts } = idPartition;
  const arrays = parts.map(({ segment }) => {
    const values = codec.load(node, type, chunkOf(panel, segment, name));
    return buffers.add({ length: values.length, values, shared: true });
  });
  return { buffers: arrays, ...runTableOf(parts) };
}
