import { viewOf } from '../input/source.js';

const decoder = new TextDecoder();

/** A table in a flatbuffer, whose fields are known by their slot. Reading outside the buffer throws. */
export class FlatTable {
  readonly view: DataView;
  readonly #at: number;
  /** Tables can share lists and strings, so damaged ones could otherwise make a small buffer take any time to read. */
  readonly #budget: { bytes: number };

  /** The root table of a buffer. */
  static root(bytes: Uint8Array): FlatTable {
    return new FlatTable(viewOf(bytes), 0, { bytes: 16 * bytes.length });
  }

  private constructor(view: DataView, pointer: number, budget: { bytes: number }) {
    this.view = view;
    this.#at = pointer + view.getInt32(pointer, true);
    this.#budget = budget;
  }

  /** The position of a field, or 0 if it is absent. */
  #find(slot: number): number {
    const vtable = this.#at - this.view.getInt32(this.#at, true);
    const entry = 4 + 2 * slot;
    const offset = entry < this.view.getUint16(vtable, true) ? this.view.getUint16(vtable + entry, true) : 0;
    return offset && this.#at + offset;
  }

  /** A signed integer of `width` bytes, which may stand for a boolean or an enum. */
  integer(slot: number, width: 1 | 2 | 4 | 8, absent = 0): number {
    const at = this.#find(slot);
    if (!at) return absent;
    return width === 8
      ? this.longAt(at)
      : this.view[width === 1 ? 'getInt8' : width === 2 ? 'getInt16' : 'getInt32'](at, true);
  }

  /** The 64-bit integer at a position that `list` gave. */
  longAt(at: number): number {
    return Number(this.view.getBigInt64(at, true));
  }

  table(slot: number): FlatTable | undefined {
    const at = this.#find(slot);
    return at ? new FlatTable(this.view, at, this.#budget) : undefined;
  }

  /** The position of each element of a list. */
  list(slot: number, width: number): number[] {
    const pointer = this.#find(slot);
    const at = pointer && pointer + this.view.getInt32(pointer, true);
    const length = at && this.view.getUint32(at, true);
    if ((this.#budget.bytes -= length * width) < 0) throw new Error('its metadata has an impossible length');
    return Array.from({ length }, (_, i) => at + 4 + i * width);
  }

  tables(slot: number): FlatTable[] {
    return this.list(slot, 4).map((at) => new FlatTable(this.view, at, this.#budget));
  }

  string(slot: number): string {
    return decoder.decode(Uint8Array.from(this.list(slot, 1), (at) => this.view.getUint8(at)));
  }
}
