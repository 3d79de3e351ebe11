/** Gives each distinct string a code, in order of first appearance. */
export class DictionaryBuilder {
  readonly strings: string[] = [];
  readonly #codes = new Map<string, number>();

  /** The code of `text`, which is added if it is new. */
  codeOf(text: string): number {
    let code = this.#codes.get(text);
    if (code === undefined) {
      code = this.strings.push(text) - 1;
      this.#codes.set(text, code);
    }
    return code;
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

/** How many of the sorted strings come before `text`. */
export function searchText(sorted: readonly string[], text: string): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (compareText(sorted[middle], text) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
