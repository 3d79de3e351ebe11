import type { Field } from '../../data/data-type.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import type { Id } from '../rows/ids.js';
import { seek, timeIn } from '../rows/row-range.js';
import type { Rows } from '../rows/rows.js';
import { blankCells, cellIn, gatherCells, type MutableCells, scatterCells } from './cells.js';

const FIRST_CAPACITY = 64;

/** The state of the bars that ticks have lately reached, as it is in the rows `base`. Each bar has a slot. */
export class Memtable {
  readonly ids: Id[] = [];
  readonly starts: StoredTime[] = [];
  /** For each slot, room for a caller's own number. Callers leave it at -1. */
  marks = new Int32Array(FIRST_CAPACITY).fill(-1);
  readonly #slots = new Map<StoredTime, Map<Id, number>>();
  #state: MutableCells[];

  constructor(
    public base: Rows,
    readonly fields: readonly Field[],
  ) {
    this.#state = fields.map(({ type }) => blankCells(type, FIRST_CAPACITY));
  }

  /** The slots of the bars that start at a time, by id. */
  slotsAt(start: StoredTime): Map<Id, number> {
    if (!this.#slots.has(start)) this.#slots.set(start, new Map());
    return this.#slots.get(start) as Map<Id, number>;
  }

  /** Gives a bar its slot, with the state that the frame has for it. */
  add(id: Id, start: StoredTime): number {
    const slot = this.ids.push(id) - 1;
    this.starts.push(start);
    this.slotsAt(start).set(id, slot);
    if (slot === this.marks.length) this.#grow();
    const { base } = this;
    const series = base.ids.positionOf(id);
    if (series < 0 || start > base.lastTimes[series]) return slot;
    const { segment, row } = seek(base, series, start);
    if (!segment || timeIn(base, segment, row) !== start) return slot;
    for (const [i, { name, type }] of this.fields.entries()) {
      this.#state[i][slot] = cellIn(type, segment.columns.get(name)?.chunks[0] as never, row);
    }
    return slot;
  }

  /** A copy of the state of some slots. */
  read(slots: Int32Array): Map<string, MutableCells> {
    const { length } = slots;
    // One buffer costs the collector far less than one for each column.
    const doubles = new Float64Array(length * this.fields.length);
    const state = new Map<string, MutableCells>();
    for (const [i, { name, type }] of this.fields.entries()) {
      const cells = type.kind === 'float' ? doubles.subarray(i * length, (i + 1) * length) : new Array(length);
      gatherCells(this.#state[i], slots, cells);
      state.set(name, cells);
    }
    return state;
  }

  /** Replaces the state of some slots. */
  write(slots: Int32Array, state: ReadonlyMap<string, MutableCells>): void {
    for (const [i, { name }] of this.fields.entries())
      scatterCells(state.get(name) as MutableCells, slots, this.#state[i]);
  }

  #grow(): void {
    const { marks } = this;
    this.marks = new Int32Array(2 * marks.length).fill(-1);
    this.marks.set(marks);
    this.#state = this.#state.map((old, i) => {
      const cells = blankCells(this.fields[i].type, 2 * old.length);
      for (let slot = 0; slot < old.length; slot++) cells[slot] = old[slot];
      return cells;
    });
  }
}
