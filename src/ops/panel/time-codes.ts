import { PairTable } from '../../data/pair-table.js';

/**
 * Numbers distinct times of eight bytes from 0, in order of first appearance. A row's time is nearly always that of the
 * row before, in date order, or the one that first came after that, in id order. Only the others are hashed.
 */
export class TimeCodes {
  readonly #table = new PairTable();
  /** The halves of each code's time. */
  #known = new Int32Array(1024);

  /** The halves of the distinct times, in order of code. */
  get halves(): Int32Array {
    return this.#known.subarray(0, 2 * this.#table.size);
  }

  /** Fills `codes` with those of the times that have these halves. */
  encode(halves: Int32Array, codes: Int32Array): void {
    for (let row = 0; row < codes.length; row = this.#follow(halves, codes, row))
      codes[row] = this.#codeOf(halves[2 * row], halves[2 * row + 1]);
  }

  /** Encodes the rows after `first` for as long as they need no hashing, and gives the next. */
  #follow(halves: Int32Array, codes: Int32Array, first: number): number {
    const known = this.#known;
    const { size } = this.#table;
    let code = codes[first];
    let row = first + 1;
    for (; row < codes.length; row++) {
      const low = halves[2 * row];
      const high = halves[2 * row + 1];
      if (low !== known[2 * code] || high !== known[2 * code + 1]) {
        if (++code === size || low !== known[2 * code] || high !== known[2 * code + 1]) break;
      }
      codes[row] = code;
    }
    return row;
  }

  #codeOf(low: number, high: number): number {
    const code = this.#table.codeOf(low, high) - 1;
    if (2 * code === this.#known.length) {
      const known = new Int32Array(4 * code);
      known.set(this.#known);
      this.#known = known;
    }
    this.#known[2 * code] = low;
    this.#known[2 * code + 1] = high;
    return code;
  }
}
