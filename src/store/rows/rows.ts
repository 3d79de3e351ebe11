import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { FLOAT } from '../../data/data-type.js';
import { toNumbers } from '../../data/numbers.js';
import { QuantframeError } from '../../errors/error.js';
import { newestRows } from '../../runtime/panel/newest.js';
import {
  type Block,
  lengthsOf,
  type Panel,
  type Part,
  type Segment,
  type StoredTime,
} from '../../runtime/panel/panel.js';
import { type TimeList, timeList } from '../../runtime/panel/times.js';
import { Ids, idsIn } from './ids.js';

/** The keys and other columns of a frame. */
export type Layout = Omit<Panel, 'blocks'>;

/**
 * A frame's rows in memory, laid out so that a change copies none of the history: each series is its rows in the
 * blocks, and then those in the tails. It never changes, and has no series without rows.
 */
export interface Rows {
  readonly layout: Layout;
  readonly ids: Ids;
  readonly blocks: readonly Block[];
  /** Recent changes. Each spans all series, so that its cost does not depend on the number of blocks. */
  readonly tails: readonly Part[];
  /** For each series, its number of rows and its last time. */
  readonly lengths: Int32Array;
  readonly lastTimes: TimeList;
  /** For each text column, the dictionary that all its segments share. */
  readonly dictionaries: ReadonlyMap<string, readonly string[]>;
}

/** The one chunk of a segment's column, unless its file could not be read. */
export function chunkIfReadable(column: Column | undefined): Chunk | undefined {
  try {
    return column?.chunks[0];
  } catch (error) {
    if (!(error instanceof QuantframeError)) throw error;
  }
}

/** Parts with some columns of each segment replaced. */
export function mapColumns(parts: readonly Part[], map: (column: Column, name: string) => Column): Part[] {
  const mapped = ({ columns }: Segment): Segment['columns'] =>
    new Map(Array.from(columns, ([name, column]) => [name, map(column, name)]));
  return parts.map((part) => ({ ...part, segment: { ...part.segment, columns: mapped(part.segment) } }));
}

/** Formulas read small integers as floats anyway, and a column of whole prices must still accept 151.2. */
function widened(column: Column): Column {
  if (column.type.kind !== 'integer') return column;
  return new Column(FLOAT, () => [{ values: toNumbers(column.chunks[0]) }], column.length);
}

/** The rows of a panel whose segments share one dictionary for each column, as those of `buildPanel` do. */
export function rowsFrom({ id, time, fields, blocks }: Panel): Rows {
  const texts = fields.filter(({ type }) => type.kind === 'string');
  const first = blocks[0]?.parts[0]?.segment;
  const last = blocks.flatMap((block) => newestRows(block, [], time.type).times as StoredTime[]);
  return {
    layout: { id, time, fields: fields.map((f) => (f.type.kind === 'integer' ? { ...f, type: FLOAT } : f)) },
    ids: new Ids(
      id.type,
      blocks.flatMap((block) => idsIn(block.ids)),
    ),
    blocks: blocks.map(({ ids, parts }) => ({ ids, parts: mapColumns(parts, widened) })),
    tails: [],
    lengths: new Int32Array(blocks.flatMap((block) => [...lengthsOf(block)])),
    lastTimes: Object.assign(timeList(time.type, last.length), last),
    dictionaries: new Map(texts.map(({ name }) => [name, chunkIfReadable(first?.columns.get(name))?.dictionary ?? []])),
  };
}

/** The runs of some consecutive series of a part. */
export function slicePart({ segment, starts, counts }: Part, first: number, end: number): Part {
  return { segment, starts: starts.subarray(first, end), counts: counts.subarray(first, end) };
}

/** Maps blocks, given where each one's series begin and end among all. */
export function mapBlocks<T>(blocks: readonly Block[], map: (block: Block, first: number, end: number) => T): T[] {
  let end = 0;
  return blocks.map((block) => map(block, end, (end += block.ids.values.length)));
}

const panels = new WeakMap<Rows, Panel>();

/** Lets go of what the executor has worked out for rows that are now past, which can take a megabyte for each generation. */
export function forgetPanel(rows: Rows): void {
  panels.delete(rows);
}

/** The rows as the executor takes them. It is the same object each time, since the executor's caches go by it. */
export function panelOf(rows: Rows): Panel {
  const panel = panels.get(rows) ?? {
    ...rows.layout,
    blocks: mapBlocks(rows.blocks, ({ ids, parts }, first, end) => ({
      ids,
      parts: [...parts, ...rows.tails.map((tail) => slicePart(tail, first, end))],
    })),
  };
  panels.set(rows, panel);
  return panel;
}
