import { Table } from '../../data/table.js';
import type { Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import type { Change } from '../change.js';
import type { TickFeed } from '../generation.js';
import { PendingRows } from '../pending-rows.js';
import type { Edits } from '../rows/edits.js';
import type { Id } from '../rows/ids.js';
import type { Keep } from '../rows/keep.js';
import { readChange } from '../rows/read-change.js';
import { isHidden, type Layout, type Rows, rowsFrom } from '../rows/rows.js';
import type { BarColumns } from './bar-columns.js';
import { type BarGrid, elapsedSince } from './bar-grid.js';
import { blankCells, type MutableCells } from './cells.js';
import type { Grouped } from './folds.js';
import { Memtable } from './memtable.js';

/** Bars are put into the frame's rows once so many revisions wait, even if nobody reads them. */
const MOST_WAITING = 1 << 17;
/** The memtable starts afresh at this many bars, or at four for each id. */
const MOST_SLOTS = 1 << 15;
/** The first ticks are read this many at a time. */
const SLICE_TICKS = 1 << 16;

/** New values for whole bars, each with its slot in the memtable. */
interface BarEdits extends Edits {
  readonly slots: Int32Array;
}

/** Bars that are fed with ticks. Each bar's state is stored beside its columns, so a late tick can revise any. */
export class TickBars implements TickFeed {
  readonly layout: Layout;
  /** The columns of the bars, with the hidden ones. */
  readonly stored: Layout;
  /** It holds for the rows `#latest` alone. Any others start a new one. */
  #memtable: Memtable | undefined;
  #latest: PendingRows | undefined;

  constructor(
    readonly columns: BarColumns,
    readonly grid: BarGrid,
    readonly keep: Keep | undefined,
  ) {
    this.layout = columns.source;
    const { id, time } = this.layout;
    const fields = [...columns.fields, ...columns.state.filter(isHidden)];
    this.stored = { id, time: { name: time.name, type: grid.type }, fields };
    if (columns.needsAllRows === undefined) return;
    const problem = `${columns.needsAllRows} needs every tick of a bar, and ticks are not kept.`;
    throw new QuantframeError('BAD_AGGREGATE', `${problem} Use it in a frame that follows another, or on a DataFrame.`);
  }

  /** The bars of a table of ticks. */
  *rowsOf(table: Table): Work<Rows> {
    const wanted = this.columns.reads.add(this.layout.id.name).add(this.layout.time.name);
    const ticks = new Table([...table.columns].filter(([name]) => wanted.has(name)));
    let rows: Rows | PendingRows = rowsFrom({ ...this.stored, idPartitions: [] });
    for (let first = 0; first < ticks.numRows; first += SLICE_TICKS) {
      rows = this.fold(rows, this.read({ upsert: ticks.slice(first, first + SLICE_TICKS) }));
      yield;
    }
    return rows instanceof PendingRows ? rows.applied().rows : rows;
  }

  read(change: Change): Edits {
    const ticks = readChange(this.layout, change);
    if (!ticks.deletes.includes(1)) return this.columns.inputsOf(ticks);
    throw new QuantframeError(
      'READ_ONLY',
      'Bars that are made from ticks cannot be deleted. To drop old ones, use keep.',
    );
  }

  fold(before: Rows | PendingRows, ticks: Edits): PendingRows {
    const memtable = this.#memtableFor(before);
    this.#latest = undefined;
    const { slots, ...grouped } = this.#group(memtable, ticks);
    const cells = memtable.read(slots);
    this.columns.update(cells, slots.length, ticks, grouped);
    memtable.write(slots, cells);
    const edits = editsOf(memtable, slots, cells);
    const combine = (all: readonly Edits[]): Edits => lastOfEach(all as BarEdits[], this.stored);
    this.#latest = new PendingRows(before, { edits, keep: this.keep, combine });
    return this.#latest;
  }

  #memtableFor(before: Rows | PendingRows): Memtable {
    const known = before === this.#latest ? this.#memtable : undefined;
    const isFull = !known || known.ids.length > Math.max(MOST_SLOTS, 4 * known.base.lengths.length);
    if (!isFull && ((before as PendingRows).held.backlog?.length ?? 0) < MOST_WAITING) return known;
    const rows = before instanceof PendingRows ? before.applied().rows : before;
    this.#memtable = isFull ? new Memtable(rows, this.columns.state) : known;
    return this.#memtable;
  }

  /** Gives each tick its bar, and the slots of those bars. */
  #group(memtable: Memtable, { ids, times }: Edits): Grouped & { slots: Int32Array } {
    const codes = new Int32Array(ids.length);
    const elapsed = new Float64Array(ids.length);
    const slots = new Int32Array(ids.length);
    let count = 0;
    let start: StoredTime = Number.NaN;
    let slotsById = new Map<Id, number>();
    for (let tick = 0; tick < ids.length; tick++) {
      const own = this.grid.startOf(times[tick]);
      if (own !== start) slotsById = memtable.slotsAt((start = own));
      const slot = slotsById.get(ids[tick]) ?? memtable.add(ids[tick], start);
      const { marks } = memtable;
      if (marks[slot] < 0) slots[(marks[slot] = count++)] = slot;
      codes[tick] = marks[slot];
      elapsed[tick] = elapsedSince(start, times[tick]);
    }
    for (let bar = 0; bar < count; bar++) memtable.marks[slots[bar]] = -1;
    return { codes, elapsed, slots: slots.subarray(0, count) };
  }
}

function editsOf({ ids, starts }: Memtable, slots: Int32Array, cells: Map<string, MutableCells>): BarEdits {
  const edits = { ids: new Array<Id>(slots.length), times: new Array<StoredTime>(slots.length) };
  for (let bar = 0; bar < slots.length; bar++) {
    edits.ids[bar] = ids[slots[bar]];
    edits.times[bar] = starts[slots[bar]];
  }
  return { ...edits, deletes: new Uint8Array(slots.length), cells: cells as never, slots };
}

/** The last revision of each bar among edits from one memtable. */
function lastOfEach(all: readonly BarEdits[], { fields }: Layout): Edits {
  if (all.length === 1) return all[0];
  let size = 0;
  for (const { slots } of all) for (let bar = 0; bar < slots.length; bar++) size = Math.max(size, slots[bar] + 1);
  const seen = new Uint8Array(size);
  const ids: Id[] = [];
  const times: StoredTime[] = [];
  const newestFirst = all.toReversed();
  const picks = newestFirst.map((edits) => {
    const picked: number[] = [];
    for (let bar = 0; bar < edits.slots.length; bar++) {
      if (seen[edits.slots[bar]]) continue;
      seen[edits.slots[bar]] = 1;
      picked.push(bar);
      ids.push(edits.ids[bar]);
      times.push(edits.times[bar]);
    }
    return picked;
  });
  const cells = new Map<string, MutableCells>();
  for (const { name, type } of fields) {
    const merged = blankCells(type, ids.length);
    let next = 0;
    for (const [i, edits] of newestFirst.entries()) {
      const own = edits.cells.get(name) as MutableCells;
      for (const bar of picks[i]) merged[next++] = own[bar];
    }
    cells.set(name, merged);
  }
  return { ids, times, deletes: new Uint8Array(ids.length), cells: cells as never };
}
