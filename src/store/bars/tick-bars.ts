import { borrow, doubles, giveBack } from '../../data/buffers.js';
import { Table } from '../../data/table.js';
import type { Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { latestOf } from '../../runtime/panel/newest.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { isWide } from '../../runtime/panel/times.js';
import type { Change } from '../change.js';
import type { TickFeed } from '../generation.js';
import { PendingRows } from '../pending-rows.js';
import type { Applied } from '../rows/apply.js';
import { type Edits, editBytes } from '../rows/edits.js';
import type { Id } from '../rows/ids.js';
import { applyKept, type Keep } from '../rows/keep.js';
import { readChange } from '../rows/read-change.js';
import { isHidden, type Layout, type Rows, rowsFrom } from '../rows/rows.js';
import type { BarColumns } from './bar-columns.js';
import { type BarGrid, elapsedSince } from './bar-grid.js';
import type { MutableCells } from './cells.js';
import type { Grouped } from './folds.js';
import { Memtable } from './memtable.js';

/** Ticks are folded once so many wait, even if nobody reads their bars. */
const MOST_WAITING = 1 << 15;
/** The memtable starts afresh at this many bars, or at four for each id. */
const MOST_SLOTS = 1 << 15;
/** The first ticks are read this many at a time. */
const SLICE_TICKS = 1 << 16;

/** Bars that are fed with ticks. Each bar's state is stored beside its columns, so a late tick can revise any. */
export class TickBars implements TickFeed {
  readonly layout: Layout;
  /** The columns of the bars, with the hidden ones. */
  readonly stored: Layout;
  #memtable: Memtable | undefined;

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
    // Times that wait in a plain array would each be an object for the collector.
    const times = isWide(this.grid.type) ? ticks.times : doubles(ticks.times.length, ticks.times as number[]);
    if (!ticks.deletes.includes(1)) return { ...this.columns.inputsOf(ticks), times: times as never };
    throw new QuantframeError(
      'READ_ONLY',
      'Bars that are made from ticks cannot be deleted. To drop old ones, use keep.',
    );
  }

  fold(before: Rows | PendingRows, ticks: Edits): PendingRows {
    const newest = this.grid.startOf(latestOf(ticks.times) as StoredTime);
    const change = { ticks, length: ticks.ids.length, bytes: editBytes(ticks), newest, apply: this.#apply };
    return PendingRows.bounded(before, change, this.columns.mayFail ? 0 : MOST_WAITING);
  }

  readonly #apply = (rows: Rows, all: readonly { readonly ticks: Edits }[]): Applied | undefined => {
    const batches = all.map(({ ticks }) => ticks);
    const memtable = this.#takeMemtable(rows);
    const { slots, ...grouped } = this.#group(memtable, batches);
    const cells = memtable.read(slots);
    this.columns.update(cells, slots.length, batches, grouped);
    memtable.write(slots, cells);
    const applied = applyKept(rows, editsOf(memtable, slots, cells), this.keep);
    giveBack([slots]);
    memtable.base = applied?.rows ?? rows;
    this.#memtable = memtable;
    return applied;
  };

  /** The memtable for some rows. It is put back only once it holds for the next ones, so a failure leaves none. */
  #takeMemtable(rows: Rows): Memtable {
    const known = this.#memtable;
    this.#memtable = undefined;
    const isUsable = known?.base === rows && known.ids.length <= Math.max(MOST_SLOTS, 4 * rows.lengths.length);
    return isUsable ? known : new Memtable(rows, this.columns.state);
  }

  /** Gives each tick its bar, and the slots of those bars, in one borrowed buffer. */
  #group(memtable: Memtable, batches: readonly Edits[]): Grouped & { slots: Int32Array } {
    const length = batches.reduce((sum, { ids }) => sum + ids.length, 0);
    const room = borrow(16 * length);
    const elapsed = new Float64Array(room, 0, length);
    const codes = new Int32Array(room, 8 * length, length);
    const slots = new Int32Array(room, 12 * length, length);
    let count = 0;
    let next = 0;
    let start: StoredTime = Number.NaN;
    let slotsById = new Map<Id, number>();
    for (const { ids, times } of batches) {
      for (let tick = 0; tick < ids.length; tick++, next++) {
        const own = this.grid.startOf(times[tick]);
        if (own !== start) slotsById = memtable.slotsAt((start = own));
        const slot = slotsById.get(ids[tick]) ?? memtable.add(ids[tick], start);
        const { marks } = memtable;
        if (marks[slot] < 0) slots[(marks[slot] = count++)] = slot;
        codes[next] = marks[slot];
        elapsed[next] = elapsedSince(start, times[tick]);
      }
    }
    for (let bar = 0; bar < count; bar++) memtable.marks[slots[bar]] = -1;
    return { codes, elapsed, slots: slots.subarray(0, count) };
  }
}

function editsOf({ ids, starts }: Memtable, slots: Int32Array, cells: Map<string, MutableCells>): Edits {
  const edits = { ids: new Array<Id>(slots.length), times: new Array<StoredTime>(slots.length) };
  for (let bar = 0; bar < slots.length; bar++) {
    edits.ids[bar] = ids[slots[bar]];
    edits.times[bar] = starts[slots[bar]];
  }
  return { ...edits, deletes: new Uint8Array(slots.length), cells: cells as never };
}
