import { isTemporal, typeName } from '../data/data-type.js';
import { formatIsoTime } from '../data/time/time.js';
import { print } from '../expr/print.js';
import { type StoredTime, total } from '../runtime/panel/panel.js';
import { countEarly } from '../runtime/panel/select.js';
import { unseenBytes } from './bytes.js';
import type { FrameOptions } from './frame-options.js';
import type { Generation } from './generation.js';
import { type Layout, panelOf, type Rows } from './rows/rows.js';
import { depthOf, extentsOf, joinExtents, statisticsOf } from './statistics.js';
import type { Offsets } from './streams/stream.js';

/** ISO text, or a number if the time column holds numbers. A 64-bit integer is text. */
export type TimeText = string | number;

/** What the registry knows about a frame. */
export interface FrameDescription extends Pick<FrameOptions, 'dataset' | 'subset' | 'refresh'> {
  readonly name: string;
  readonly id: string;
  readonly time: string;
  /** The length of its bars, if its rows are bars. */
  readonly every?: string;
  readonly keep?: FrameOptions['keep'];
  /** The columns of its ticks, if it is resampled from them. */
  readonly ticks?: readonly string[];
  /** The columns but the keys, each with its type or, if it is derived, its formula. */
  readonly columns: readonly { readonly name: string; readonly type?: string; readonly formula?: string }[];
  /** The rows and ids, and the depth in time, of the whole dataset. */
  readonly rows: number;
  readonly ids: number;
  readonly first?: TimeText;
  readonly last?: TimeText;
  readonly rowsInMemory: number;
  /** All that the frame holds, and the part of it that is fetched rows. */
  readonly bytes: number;
  readonly cachedBytes: number;
  /** The rows in memory in each of up to ten equal ranges of time, and the ids by their number of rows. */
  readonly histograms: {
    readonly byTime: readonly { readonly from: TimeText; readonly rows: number }[];
    readonly byLength: readonly { readonly atLeast: number; readonly ids: number }[];
  };
  readonly storage: 'memory' | 'subset' | 'read-through';
  readonly source?: string;
  readonly topic?: string;
  readonly epoch: number;
  readonly offsets: Offsets;
  /** When the present generation was made. */
  readonly updated: string;
  /** Why the frame may be behind its store or stream, or false. */
  readonly stale: string | false;
  readonly badMessages: number;
}

const BINS = 10;

/** A stored time as JSON can hold it, with every digit. */
export function textOfTime({ layout: { time } }: Rows, stored: StoredTime): TimeText {
  return isTemporal(time.type)
    ? formatIsoTime(time.type, stored)
    : typeof stored === 'bigint'
      ? String(stored)
      : stored;
}

const namesIn = ({ id, time, fields }: Layout): string[] => [id, time, ...fields].map(({ name }) => name);

function byTime(rows: Rows): FrameDescription['histograms']['byTime'] {
  const all = extentsOf(rows).reduce(joinExtents, undefined);
  if (!all) return [];
  const { first, last } = all;
  const edgeOf = (bin: number): StoredTime => {
    const offset = Math.ceil(((Number(last) - Number(first)) * bin) / BINS);
    return typeof first === 'bigint' ? first + BigInt(offset) : first + offset;
  };
  const edges = [...new Set(Array.from({ length: BINS }, (_, bin) => edgeOf(bin)))];
  const parts = panelOf(rows).idPartitions.flatMap((idPartition) => idPartition.parts);
  const before = edges.map((edge) => total(parts.map((part) => total(countEarly(part, (time) => time < edge)))));
  return edges.map((edge, bin) => ({
    from: textOfTime(rows, edge),
    rows: (before[bin + 1] ?? all.rows) - before[bin],
  }));
}

/** The part of a frame's description that a generation holds. */
export function describeGeneration(generation: Generation): Omit<FrameDescription, 'stale' | 'badMessages'> {
  const { shape, rows, remote, epoch, offsets } = generation;
  const { dataset, subset, refresh, storage = 'memory', stream } = shape.options;
  const [statistics, depth] = [statisticsOf(generation), depthOf(generation)];
  const lengths: number[] = [];
  for (const extent of statistics.values()) {
    const bin = 31 - Math.clz32(extent.rows);
    lengths[bin] = (lengths[bin] ?? 0) + 1;
  }
  return {
    name: shape.name,
    dataset,
    id: rows.layout.id.name,
    time: rows.layout.time.name,
    every: rows.layout.time.type.bars?.every,
    keep: shape.options.keep,
    ticks: shape.ticks && namesIn(shape.ticks.layout),
    columns: [...shape.columns]
      .slice(2)
      .map(([name, of]) =>
        of.kind === 'derived' ? { name, formula: print(of.formula) } : { name, type: typeName(of) },
      ),
    rows: depth?.rows ?? 0,
    ids: statistics.size,
    first: depth && textOfTime(rows, depth.first),
    last: depth && textOfTime(rows, depth.last),
    rowsInMemory: total(rows.lengths),
    bytes: unseenBytes(generation, new Set()),
    cachedBytes: remote?.cache.bytes ?? 0,
    histograms: { byTime: byTime(rows), byLength: lengths.flatMap((ids, bin) => ({ atLeast: 2 ** bin, ids })) },
    storage: subset ? 'subset' : storage,
    subset: structuredClone(subset),
    refresh,
    topic: stream?.topic,
    epoch,
    offsets,
    updated: new Date(generation.time).toISOString(),
  };
}
