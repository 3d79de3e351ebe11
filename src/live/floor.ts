import { type GroupInstruction, type Program, windowStateOf } from '../plan/program.js';
import type { Id, Ids } from '../store/rows/ids.js';
import { type Checkpoint, emptyCheckpoint, renumberCheckpoint, takeStateColumn } from './checkpoint.js';

/** Copies one series' state to its place under a program whose windows by duration have room for more rows. */
function widen(from: Float64Array, to: Float64Array, narrow: Program, wide: Program): void {
  for (const [index, old] of narrow.instructions.entries()) {
    if (!('stateAt' in old)) continue;
    const grown = wide.instructions[index] as GroupInstruction;
    const source = from.subarray(old.stateAt, old.stateAt + old.stateSize);
    const target = to.subarray(grown.stateAt, grown.stateAt + grown.stateSize);
    if (source.length === target.length) {
      target.set(source);
      continue;
    }
    const { countAt, inputs, rows } = windowStateOf(old);
    const room = windowStateOf(grown).rows;
    const valuesAt = countAt + 1;
    target.set(source.subarray(0, countAt));
    target[countAt] = Math.min(source[countAt], rows);
    for (let input = 0; input < inputs; input++) {
      target.set(source.subarray(valuesAt + input * rows, valuesAt + (input + 1) * rows), valuesAt + input * room);
    }
    target.set(source.subarray(valuesAt + inputs * rows), valuesAt + inputs * room);
  }
}

/** The state after the rows that `keep` has dropped, which takes the place of each series' start. It cannot be made again. */
export class Floor {
  checkpoint: Checkpoint;
  /** For each id whose rows have all been dropped, its state in each stage, until it has rows again. */
  readonly #absent = new Map<Id, Float64Array[]>();
  #ids: Ids;
  #programs: readonly Program[];

  constructor(ids: Ids, programs: readonly Program[], widths: readonly number[]) {
    this.checkpoint = emptyCheckpoint(ids.list.length, widths);
    this.#ids = ids;
    this.#programs = programs;
  }

  /** How many series it has a state for, besides those of the checkpoint. */
  get absent(): number {
    return this.#absent.size;
  }

  /** Goes on with another list of ids, or with programs that have more room. */
  fit(ids: Ids, programs: readonly Program[], widths: readonly number[]): void {
    const isWider = programs.some((program, stage) => program !== this.#programs[stage]);
    for (const [series, position] of ids.find(this.#ids.list).entries()) {
      if (position < 0 || isWider) this.#setAside(series);
    }
    if (isWider) this.#widen(programs);
    this.checkpoint = isWider
      ? emptyCheckpoint(ids.list.length, widths)
      : renumberCheckpoint(this.checkpoint, this.#ids.find(ids.list));
    this.#ids = ids;
    for (const [series, id] of this.#absent.size > 0 ? ids.list.entries() : []) {
      for (const [stage, state] of this.#absent.get(id)?.entries() ?? []) {
        this.checkpoint.stateColumns[stage].values.set(state, series * state.length);
      }
      this.#absent.delete(id);
    }
  }

  #setAside(series: number): void {
    const { stateColumns } = this.checkpoint;
    const states = this.#programs.map((_, stage) => takeStateColumn(stateColumns[stage], Int32Array.of(series)));
    const hasSeenRows = states.some((state) => state.some((value) => value !== 0));
    if (hasSeenRows) this.#absent.set(this.#ids.list[series], states);
  }

  #widen(programs: readonly Program[]): void {
    for (const states of this.#absent.values()) {
      for (const [stage, state] of states.entries()) {
        states[stage] = new Float64Array(programs[stage].stateSize);
        widen(state, states[stage], this.#programs[stage], programs[stage]);
      }
    }
    this.#programs = programs;
  }
}
