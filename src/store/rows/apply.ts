import { integers } from '../../data/buffers.js';
import { type Chunk, isValid, setMissing } from '../../data/chunk.js';
import type { Codes } from '../../data/codes.js';
import { Column } from '../../data/column.js';
import { cellTexts } from '../../data/format.js';
import { ranksOf } from '../../data/ranks.js';
import { finish } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { orderByIdAndTime } from '../../ops/sort/series-order.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { chunkOfTimes } from '../../runtime/panel/times.js';
import type { StoredCell } from './cells.js';
import { withDelta } from './compaction.js';
import { codesOf, withStringsOf } from './dictionaries.js';
import { type Edits, filterEdits } from './edits.js';
import { calendarOf, gather } from './gather.js';
import { compareKeys, type Ids } from './ids.js';
import { renumbered } from './renumber.js';
import type { Layout, Rows } from './rows.js';
import { Splice } from './splice.js';

/** Which rows a change may have altered, for incremental views to compute again. */
export interface DirtyRows {
  /** The series that the positions here refer to. */
  readonly ids: Ids;
  /** For each series, how many of its first rows are as they were. */
  readonly kept: Int32Array;
  /** The series that had an edit, in order. */
  readonly series: Int32Array;
  /** The earliest time that was touched. */
  readonly since: StoredTime;
  /** Whether any edit was a delete. */
  readonly deletes?: boolean;
  /** How many changes this covers, its own being the last, if nobody read the rows between them. */
  readonly covers?: number;
  /** If `keep` then dropped rows: those before it did, which all else here refers to, and how many each series lost. */
  readonly dropped?: { readonly rows: Rows; readonly counts: Int32Array };
}

/** Rows after a change, and which of them it may have touched. */
export interface Applied {
  readonly rows: Rows;
  readonly dirty: DirtyRows;
}

/** How to apply edits. */
export interface EditOptions {
  /** Two edits that write one row are an error. By default the later one wins. */
  readonly distinct?: boolean;
  /** The result serves one query, so its strings must not stay in the frame's dictionaries. */
  readonly temporary?: boolean;
}

/** The edits' positions by series and then time, and otherwise as they came. */
function inOrder({ layout, lengths }: Rows, series: Int32Array, times: Edits['times']): Int32Array {
  const order = integers(series.length);
  let ascends = true;
  for (let i = 0; i < order.length; i++) {
    order[i] = i;
    if (i > 0 && series[i] <= series[i - 1]) ascends = false;
  }
  if (ascends) return order;
  const rankTimes = (): Codes => {
    const { ranks, distinct } = ranksOf(chunkOfTimes(layout.time.type, times));
    return { codes: ranks, count: distinct.values.length };
  };
  return finish(orderByIdAndTime({ codes: series, count: lengths.length }, times, rankTimes)).rows;
}

/** Writes cells into a new chunk, and tells whether any differed from the one that it replaced. */
function write(
  { values, validity, dictionary }: Chunk,
  cells: readonly (StoredCell | undefined)[],
  targets: Int32Array,
): boolean {
  const codes = dictionary && codesOf(dictionary);
  let differs = false;
  for (let edit = 0; edit < targets.length; edit++) {
    const row = targets[edit];
    const cell = cells[edit];
    if (row < 0 || cell === undefined) continue;
    if (!validity) {
      differs ||= !Object.is(values[row], cell ?? Number.NaN);
      values[row] = (cell ?? Number.NaN) as number;
      continue;
    }
    const before = isValid(validity, row) ? values[row] : null;
    if (cell === null) setMissing(validity, row);
    else {
      values[row] = (codes?.get(cell as string) ?? (values instanceof BigInt64Array ? BigInt(cell) : cell)) as never;
      validity[row >>> 3] |= 1 << (row & 7);
    }
    differs ||= before !== (cell === null ? null : values[row]);
  }
  return differs;
}

function refuseDuplicate({ id, time }: Layout, { ids, times }: Edits, edit: number): never {
  const [when] = cellTexts(new Column(time.type, [chunkOfTimes(time.type, [times[edit]])]));
  const problem = `Two rows of the batch have ${id.name} ${ids[edit]} and ${time.name} ${when}.`;
  throw new QuantframeError('DUPLICATE_ROW', `${problem} Nothing was changed.`);
}

/**
 * The rows after some edits, or undefined if they change nothing. The work is in proportion to the number of series
 * and to the rows from each edit on.
 */
export function applyEdits(before: Rows, edits: Edits, options: EditOptions = {}): Applied | undefined {
  const series = before.ids.find(edits.ids, integers(edits.ids.length));
  if (series.includes(-1)) {
    const added = new Set(edits.ids.filter((_, edit) => series[edit] < 0 && !edits.deletes[edit]));
    const rows = added.size > 0 ? renumbered(before, [...before.ids.list, ...added].sort(compareKeys)) : before;
    const known = filterEdits(edits, (edit) => series[edit] >= 0 || added.has(edits.ids[edit]));
    return applyEdits(rows, known, options);
  }

  const rows = withStringsOf(before, edits, options);
  const order = inOrder(rows, series, edits.times);
  const splice = new Splice(rows, edits);
  const edited = splice.mergeAll(series, order);
  if (options.distinct && splice.duplicate >= 0) refuseDuplicate(rows.layout, edits, splice.duplicate);

  let changed = splice.resized;
  const times = calendarOf(rows.layout.time.type, splice.times);
  const segment = gather(rows.layout, times, splice.moves, ({ values, validity }, name) => {
    const [chunk, cells] = [{ values, validity, dictionary: rows.dictionaries.get(name) }, edits.cells.get(name)];
    if (cells && write(chunk, cells, splice.targets)) changed = true;
    return chunk;
  });
  if (!changed) return undefined;

  const { starts, counts, lengths } = splice;
  const after = withDelta(splice.remainder(), { segment, starts, counts });
  const remaining = splice.emptied && rows.ids.list.filter((_, i) => lengths[i] > 0);
  return {
    rows: remaining ? renumbered(after, remaining) : after,
    dirty: {
      ids: rows.ids,
      kept: splice.kept,
      series: edited,
      since: splice.since,
      deletes: splice.deletes,
    },
  };
}

/** The same rows, as the result of a change. */
export function unchanged(rows: Rows): Applied {
  return { rows, dirty: { ids: rows.ids, kept: rows.lengths, series: new Int32Array(0), since: Infinity } };
}
