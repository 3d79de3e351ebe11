import { integers } from '../../data/buffers.js';
import { type Chunk, isValid, setMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { cellTexts } from '../../data/format.js';
import { countsUp } from '../../data/order.js';
import { QuantframeError } from '../../errors/error.js';
import { chunkOfTimes } from '../../runtime/panel/times.js';
import { appended } from './append.js';
import type { StoredCell } from './cells.js';
import { withDelta } from './compaction.js';
import type { Reach } from './delta-plan.js';
import { codesOf, withStringsOf } from './dictionaries.js';
import { type Edits, filterEdits } from './edits.js';
import { gather } from './gather.js';
import { compareKeys } from './ids.js';
import { renumbered } from './renumber.js';
import type { Layout, Rows } from './rows.js';
import { spliced } from './splice.js';

/** Which rows a change may have altered, for incremental views to compute again. */
export interface DirtyRows extends Reach {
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

/** `write` for cells that are all doubles. */
function writeDoubles(values: Float64Array, cells: Float64Array, targets: Int32Array): boolean {
  let differs = false;
  for (let edit = 0; edit < targets.length; edit++) {
    const row = targets[edit];
    if (row < 0) continue;
    differs ||= !Object.is(values[row], cells[edit]);
    values[row] = cells[edit];
  }
  return differs;
}

/** Writes cells into a new chunk, and tells whether any differed from the one that it replaced. */
function write(
  { values, validity, dictionary }: Chunk,
  cells: readonly (StoredCell | undefined)[],
  targets: Int32Array,
): boolean {
  if (!validity && cells instanceof Float64Array) return writeDoubles(values as Float64Array, cells, targets);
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
  const plan = appended(rows, edits, series) ?? spliced(rows, edits, series);
  const { times, moves, targets, starts, counts, duplicate, reach } = plan;
  if (options.distinct && duplicate !== undefined) refuseDuplicate(rows.layout, edits, duplicate);

  let changed = plan.resized;
  const isInOrder = reach.appends && countsUp(targets);
  const segment = gather(rows.layout, times, moves, ({ values, validity }, name) => {
    const [chunk, cells] = [{ values, validity, dictionary: rows.dictionaries.get(name) }, edits.cells.get(name)];
    if (cells instanceof Float64Array && !validity && isInOrder) (values as Float64Array).set(cells);
    else if (cells && write(chunk, cells, targets)) changed = true;
    return chunk;
  });
  if (!changed) return undefined;

  const after = withDelta(plan.remainder(), { segment, starts, counts });
  const remaining = plan.emptied && rows.ids.list.filter((_, i) => after.lengths[i] > 0);
  return { rows: remaining ? renumbered(after, remaining) : after, dirty: reach };
}

/** The same rows, as the result of a change. */
export function unchanged(rows: Rows): Applied {
  return { rows, dirty: { ids: rows.ids, kept: rows.lengths, series: new Int32Array(0), since: Infinity } };
}
