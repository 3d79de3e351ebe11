import type { Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { checkArity } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import type { Part } from '../runtime/panel/panel.js';
import { isWide } from '../runtime/panel/times.js';
import { asBytes } from '../wasm/bytes.js';
import type { Generation } from './generation.js';
import { pruned } from './rows/compaction.js';
import { type Layout, panelOf, rowsFrom } from './rows/rows.js';
import type { Restored } from './source.js';
import type { Offsets } from './streams/stream.js';

/** A typed array, as its kind and its position among the buffers. */
type SavedArray = readonly [kind: keyof typeof KINDS, buffer: number];

interface SavedChunk {
  readonly values: SavedArray;
  readonly validity?: SavedArray;
  readonly dictionary?: number;
}

interface SavedPart {
  readonly calendar: SavedChunk;
  /** The segment's time indexes, and the part's starts and counts. */
  readonly runs: readonly SavedArray[];
  readonly columns: readonly SavedChunk[];
}

/** All of a saved generation but its arrays. It survives `JSON.stringify`. */
export interface CheckpointHeader {
  readonly epoch: number;
  readonly offsets: Offsets;
  /** The log that the offsets belong to. Without it, they are taken to belong to the one that the stream has. */
  readonly topicId?: string;
  readonly layout: Layout;
  /** The columns of its ticks, if it is resampled from them, and the time that it was advanced to. */
  readonly ticks?: Layout;
  readonly advanced?: number;
  /** The digits of the latest time that `keep` has dropped. */
  readonly lastDropped?: string;
  readonly dictionaries: readonly (readonly string[])[];
  /** The id partitions. The key is part of the stored format. */
  readonly blocks: readonly { readonly ids: SavedChunk; readonly parts: readonly SavedPart[] }[];
}

const KINDS = { Float64Array, Int32Array, BigInt64Array, Uint8Array };

function positionIn<T>(known: Map<T, number>, item: T): number {
  if (!known.has(item)) known.set(item, known.size);
  return known.get(item) as number;
}

/** A generation as a header and views of its arrays, which must not be written to. The history is not copied. */
export function saveGeneration(generation: Generation): { header: CheckpointHeader; buffers: Uint8Array[] } {
  checkArity('saveGeneration', arguments, 1);
  const { rows, epoch, offsets, topicId, remote, shape } = generation;
  if (remote) throw new QuantframeError('BAD_ARGUMENT', `${shape.name} is partly in its store, so it cannot be saved.`);
  const arrays = new Map<Chunk['values'], number>();
  const dictionaries = new Map<readonly string[], number>();
  const array = (values: Chunk['values']): SavedArray => [values[Symbol.toStringTag], positionIn(arrays, values)];
  const chunk = ({ values, validity, dictionary }: Chunk): SavedChunk => ({
    values: array(values),
    validity: validity && array(validity),
    dictionary: dictionary && positionIn(dictionaries, dictionary),
  });
  const part = ({ segment, starts, counts }: Part): SavedPart => ({
    calendar: chunk(segment.calendar),
    runs: [segment.timeIndexes, starts, counts].map(array),
    columns: rows.layout.fields.map(({ name }) => chunk(segment.columns.get(name)?.chunks[0] as Chunk)),
  });
  const idPartitions = panelOf(rows).idPartitions.map(({ ids, parts }) => ({
    ids: chunk(ids),
    parts: parts.flatMap((own) => pruned(rows.layout, own)).map(part),
  }));
  return {
    header: {
      epoch,
      offsets,
      topicId,
      layout: rows.layout,
      ticks: shape.ticks?.layout,
      advanced: generation.advanced,
      lastDropped: rows.lastDropped?.toString(),
      dictionaries: Array.from(dictionaries.keys(), (strings) => [...strings]),
      blocks: idPartitions,
    },
    buffers: Array.from(arrays.keys(), asBytes),
  };
}

/** What `saveGeneration` gave, as a source for `bind`. It takes over the buffers, and copies only unaligned ones. */
export function restoreGeneration(header: CheckpointHeader, buffers: readonly Uint8Array[]): Restored {
  checkArity('restoreGeneration', arguments, 2);
  const { epoch, offsets, topicId, layout, ticks, advanced, dictionaries } = header;
  const array = ([kind, index]: SavedArray): Chunk['values'] => {
    const size = KINDS[kind].BYTES_PER_ELEMENT;
    const bytes = buffers[index].byteOffset % size === 0 ? buffers[index] : new Uint8Array(buffers[index]);
    return new KINDS[kind](bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / size);
  };
  // Segments that shared a calendar go on sharing it.
  const chunks: Chunk[] = [];
  const chunk = ({ values, validity, dictionary }: SavedChunk): Chunk =>
    (chunks[values[1]] ??= {
      values: array(values),
      validity: validity && (array(validity) as Uint8Array),
      dictionary: dictionary === undefined ? undefined : dictionaries[dictionary],
    });
  const part = (saved: SavedPart): Part => {
    const [timeIndexes, starts, counts] = saved.runs.map(array) as Int32Array[];
    const columns = layout.fields.map(
      ({ name, type }, i) => [name, new Column(type, [chunk(saved.columns[i])])] as const,
    );
    return { segment: { calendar: chunk(saved.calendar), timeIndexes, columns: new Map(columns) }, starts, counts };
  };
  const idPartitions = header.blocks.map(({ ids, parts }) => ({ ids: chunk(ids), parts: parts.map(part) }));
  const timeOf = isWide(layout.time.type) ? BigInt : Number;
  const lastDropped = header.lastDropped === undefined ? undefined : timeOf(header.lastDropped);
  return {
    restored: { ...rowsFrom({ ...layout, idPartitions }), lastDropped },
    epoch,
    offsets,
    topicId,
    ticks,
    advanced,
  };
}
