import { QuantframeError } from '../errors/error.js';
import { bytesOfString, checkTextBytes } from './text-size.js';

/** As many as a Map or a Set can hold in V8. */
const MAX_STRINGS = 2 ** 24;
/** A larger Map outgrows the cache, where each look-up costs it several misses and a table of hashes one. */
const MAX_MAPPED = 2 ** 16;
/** V8 hashes a longer string by its length alone, so that a Map would compare it with every other of that length. */
const MAX_MAPPED_LENGTH = 16_383;

/** Keeps chosen text from colliding. No result depends on it. */
const SEED = Math.random() * 2 ** 32;

/** FNV-1a, with a shift that brings the high bits down to those that choose a slot. */
function hashOf(text: string): number {
  let hash = SEED | 0;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Refuses more distinct strings than one column can have. */
export function checkStringCount(count: number): void {
  if (count <= MAX_STRINGS) return;
  const problem = `A column of text can have at most ${MAX_STRINGS.toLocaleString('en-US')} distinct strings at once.`;
  throw new QuantframeError(
    'TOO_LARGE',
    `${problem} Filter the rows first, read them in batches, or use numbers as keys.`,
  );
}

/** Gives each distinct string a code, in order of first appearance. */
export class DictionaryBuilder {
  readonly strings: string[] = [];
  readonly #codes = new Map<string, number>();
  /** The strings that suit no Map, open-addressed: in each slot a hash, and then its string's code plus one. */
  #slots = new Int32Array(0);
  #slotsUsed = 0;
  #bytes = 0;

  /** The code of `text`, which is added if it is new. */
  codeOf(text: string): number {
    if (text.length > MAX_MAPPED_LENGTH) return this.#hashedCodeOf(text);
    const known = this.#codes.get(text);
    if (known !== undefined) return known;
    if (this.#codes.size >= MAX_MAPPED) return this.#hashedCodeOf(text);
    const code = this.add(text);
    this.#codes.set(text, code);
    return code;
  }

  /** Adds a string that is known to be new, and that `codeOf` will not be asked for. */
  add(text: string): number {
    checkStringCount(this.strings.length + 1);
    this.#bytes += bytesOfString(text);
    checkTextBytes('A column', this.#bytes);
    return this.strings.push(text) - 1;
  }

  /** Fills `codes` with those of `cells`. A row that is not text is left to `other`. */
  encode(cells: ArrayLike<unknown>, codes: Int32Array, other?: (row: number) => void): void {
    for (let row = 0; row < codes.length; ) {
      const cell = cells[row];
      if (typeof cell !== 'string') {
        other?.(row);
        row++;
        continue;
      }
      codes[row] = this.codeOf(cell);
      // Ids in id order repeat the last string, and in date order they follow the order in which they first came.
      row = this.#follow(cells, codes, row, row > 0 && codes[row - 1] === codes[row] ? 0 : 1);
    }
  }

  /** Encodes the rows after `first` for as long as their codes rise by `step`, and gives the next. */
  #follow(cells: ArrayLike<unknown>, codes: Int32Array, first: number, step: number): number {
    const { strings } = this;
    let code = codes[first] + step;
    let row = first + 1;
    for (; row < codes.length && code < strings.length && cells[row] === strings[code]; code += step)
      codes[row++] = code;
    return row;
  }

  #hashedCodeOf(text: string): number {
    if (4 * this.#slotsUsed >= this.#slots.length) this.#grow();
    const slots = this.#slots;
    const hash = hashOf(text);
    let at = (hash << 1) & (slots.length - 1);
    for (; slots[at + 1] !== 0; at = (at + 2) & (slots.length - 1)) {
      if (slots[at] === hash && this.strings[slots[at + 1] - 1] === text) return slots[at + 1] - 1;
    }
    slots[at + 1] = this.add(text) + 1;
    slots[at] = hash;
    this.#slotsUsed++;
    return slots[at + 1] - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(Math.max(2 * old.length, 64));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let to = (old[from] << 1) & (slots.length - 1);
      while (slots[to + 1] !== 0) to = (to + 2) & (slots.length - 1);
      slots[to] = old[from];
      slots[to + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}

/** Orders strings by code point, as Spark and Arrow do. JavaScript's `<` orders them by UTF-16 unit. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
  }
  return a.length - b.length;
}

/** A sorted copy of the strings, in code point order. */
export function sortText(strings: Iterable<string>): string[] {
  const sorted = [...strings];
  // The built-in order is much faster, and is the same unless a surrogate pair is involved.
  return sorted.some((text) => /[\ud800-\udfff]/.test(text)) ? sorted.sort(compareText) : sorted.sort();
}
