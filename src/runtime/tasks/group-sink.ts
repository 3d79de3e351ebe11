/**
 * Takes one value for each time and group out of the registers of a stage by time, so that its results never go back to
 * the frame's rows. The first register that it is given must hold the number of each row's group.
 */
export class GroupSink {
  /** Each time's first row, and then the number of rows. */
  readonly #starts: Int32Array;
  /** For each row, its group's place in the results, or -1. */
  readonly #places: Int32Array;
  /** For each time, how many groups it has. */
  readonly #widths: Int32Array;
  #groups = 0;

  constructor(starts: Int32Array) {
    this.#starts = starts;
    this.#places = new Int32Array(starts[starts.length - 1]);
    this.#widths = new Int32Array(starts.length - 1);
  }

  /** Learns the groups from their numbers. Gives the time of each, where the first time is `firstTime`. */
  timesOf(numbers: Float64Array, firstTime: number): Float64Array {
    const starts = this.#starts;
    const places = this.#places;
    const times: number[] = [];
    // Groups are numbered in the order in which they first come.
    for (let time = 0, newest = -1; time < this.#widths.length; time++) {
      for (let row = starts[time], end = starts[time + 1]; row < end; row++) {
        const number = numbers[row];
        if (number > newest) {
          newest = number;
          times.push(firstTime + time);
          this.#widths[time]++;
        }
        places[row] = number >= 0 ? times.length - 1 - (newest - number) : -1;
      }
    }
    this.#groups = times.length;
    return Float64Array.from(times);
  }

  /** Each group's value, which is on all of its rows that have one. A time's first few rows mostly have them all. */
  valuesOf(register: Float64Array): Float64Array {
    const starts = this.#starts;
    const places = this.#places;
    const values = new Float64Array(this.#groups).fill(Number.NaN);
    for (let time = 0; time < this.#widths.length; time++) {
      for (let row = starts[time], end = starts[time + 1], left = this.#widths[time]; row < end && left > 0; row++) {
        if (Number.isNaN(register[row]) || places[row] < 0 || !Number.isNaN(values[places[row]])) continue;
        values[places[row]] = register[row];
        left--;
      }
    }
    return values;
  }
}
