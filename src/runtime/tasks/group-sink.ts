import type { Runtime } from '../../wasm/runtime.js';

/**
 * Takes one value for each time and group out of the registers of a stage by time, so that its results never go back to
 * the frame's rows. The first register that it is given must hold the number of each row's group.
 */
export class GroupSink {
  readonly #runtime: Runtime;
  /** Each time's first row, and then the number of rows. */
  readonly #starts: Int32Array;
  /** The address of a copy of the groups' numbers, which outlasts their register. Those of one time are consecutive. */
  readonly #numbers: number;
  /** For each time, its least number, and how many groups it has. */
  readonly #firsts: Int32Array;
  readonly #widths: Int32Array;
  #groups = 0;

  /** It reserves scratch memory, so it must be made before the tile is run. */
  constructor(runtime: Runtime, starts: Int32Array) {
    const times = starts.length - 1;
    this.#runtime = runtime;
    this.#starts = starts;
    this.#numbers = runtime.reserve(8 * starts[times]);
    this.#firsts = new Int32Array(times);
    this.#widths = new Int32Array(times);
  }

  /** Learns the groups from their numbers. Gives the time of each, where the first time is `firstTime`. */
  timesOf(register: number, firstTime: number): Float64Array {
    const runtime = this.#runtime;
    const starts = this.#starts;
    const range = runtime.reserve(16) / 8;
    const { f64, u8 } = runtime;
    const widenRange = runtime.kernel('widenRange');
    u8.copyWithin(this.#numbers, register, register + 8 * starts[starts.length - 1]);
    const times: number[] = [];
    for (let time = 0; time < this.#widths.length; time++) {
      f64[range] = Infinity;
      f64[range + 1] = -Infinity;
      widenRange(register + 8 * starts[time], 8 * range, starts[time + 1] - starts[time]);
      this.#firsts[time] = f64[range];
      this.#widths[time] = Math.max(f64[range + 1] - f64[range] + 1, 0);
      for (let group = 0; group < this.#widths[time]; group++) times.push(firstTime + time);
    }
    this.#groups = times.length;
    return Float64Array.from(times);
  }

  /** Each group's value, which is on all of its rows that have one. A time's first few rows mostly have them all. */
  valuesOf(register: number): Float64Array {
    const starts = this.#starts;
    const cells = this.#runtime.f64.subarray(register / 8);
    const numbers = this.#runtime.f64.subarray(this.#numbers / 8);
    const values = new Float64Array(this.#groups).fill(Number.NaN);
    for (let time = 0, before = 0; time < this.#widths.length; before += this.#widths[time++]) {
      for (let row = starts[time], end = starts[time + 1], left = this.#widths[time]; row < end && left > 0; row++) {
        if (Number.isNaN(cells[row]) || Number.isNaN(numbers[row])) continue;
        const place = before + numbers[row] - this.#firsts[time];
        if (!Number.isNaN(values[place])) continue;
        values[place] = cells[row];
        left--;
      }
    }
    return values;
  }
}
