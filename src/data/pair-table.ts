/** A slot holds the two halves of a key and then its code, so that one look-up touches one cache line. */
const SLOT = 3;

/** Where a key is in an open-addressed table of 2^bits slots, or else the free slot where it belongs. */
function placeOf(slots: Int32Array, bits: number, low: number, high: number): number {
  const mixed = Math.imul(low ^ (low >>> 15), 0x85ebca6b) ^ high;
  let at = SLOT * (Math.imul(mixed ^ (mixed >>> 16), 0x9e3779b1) >>> (32 - bits));
  while (slots[at + 2] !== 0 && (slots[at] !== low || slots[at + 1] !== high)) {
    at = at + SLOT === slots.length ? 0 : at + SLOT;
  }
  return at;
}

/** Numbers distinct pairs of 32-bit integers from 1, in order of first appearance. */
export class PairTable {
  /** How many pairs it has seen. */
  size = 0;
  #bits = 10;
  #slots = new Int32Array(SLOT << 10);

  /** The code of a pair, which is added if it is new. */
  codeOf(low: number, high: number): number {
    const slots = this.#slots;
    const at = placeOf(slots, this.#bits, low, high);
    if (slots[at + 2] === 0) {
      slots[at] = low;
      slots[at + 1] = high;
      slots[at + 2] = ++this.size;
      // A small table is kept sparse, since a collision there costs more than the room does.
      if (this.size >= 1 << (this.#bits - (this.#bits < 16 ? 3 : 1))) this.#grow();
    }
    return slots[at + 2];
  }

  /** Writes the code of each pair in `halves` to `codes`, from `offset` on. */
  encode(halves: Int32Array, codes: Int32Array, offset: number): void {
    for (let row = 0; 2 * row < halves.length; row++)
      codes[offset + row] = this.codeOf(halves[2 * row], halves[2 * row + 1]);
  }

  #grow(): void {
    const old = this.#slots;
    this.#bits += this.#bits < 22 ? 2 : 1;
    const slots = new Int32Array(SLOT * 2 ** this.#bits);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 2] === 0) continue;
      const to = placeOf(slots, this.#bits, old[from], old[from + 1]);
      for (let word = 0; word < SLOT; word++) slots[to + word] = old[from + word];
    }
    this.#slots = slots;
  }
}
