import type { Chunk } from '../data/chunk.js';
import { type DataType, isTemporal } from '../data/data-type.js';
import { searchText, sortText } from '../data/dictionary.js';
import { fromNumbers, toNumbers } from '../data/numbers.js';
import { millisecondsOf } from '../data/time/instants.js';
import { MS_PER_DAY } from '../data/time/time.js';
import type { Program } from '../plan/program.js';
import type { Runnable } from './tasks/tile.js';

type Dictionary = readonly string[];

const NO_TEXT: Dictionary = [];
const sortedCopies = new WeakMap<Dictionary, Dictionary>();
/** Converted chunks are kept, so that a worker's copy of one stays useful from query to query. */
const converted = new WeakMap<Chunk, { numbers: Float64Array; texts: Dictionary }>();

function sortedUnion(dictionaries: readonly Dictionary[]): Dictionary {
  if (dictionaries.length !== 1) return dictionaries.length === 0 ? NO_TEXT : sortText(new Set(dictionaries.flat()));
  const sorted = sortedCopies.get(dictionaries[0]) ?? sortText(dictionaries[0]);
  sortedCopies.set(dictionaries[0], sorted);
  return sorted;
}

/** Turns cells of any type into the doubles that programs run on, and back. See `PlanNode` for the encoding. */
export class Codec {
  /** All text in the columns, in order. A text's code is its position. */
  readonly #texts: Dictionary;
  /** The formula's own strings that are not among those, in order. Their codes are fractions that fall between. */
  readonly #others: Dictionary;
  readonly #recodings = new Map<Dictionary, Float64Array>();
  #positions: Map<string, number> | undefined;

  constructor(dictionaries: Iterable<Dictionary>, literals: Iterable<string>) {
    const texts = sortedUnion([...new Set(dictionaries)]);
    this.#texts = texts;
    this.#others = sortText(new Set([...literals].filter((text) => texts[searchText(texts, text)] !== text)));
  }

  /** A program's constant as a double. */
  constant(value: number | string): number {
    if (typeof value === 'number') return value;
    const position = searchText(this.#texts, value);
    if (this.#texts[position] === value) return position;
    return position - 1 + (searchText(this.#others, value) + 1) / (this.#others.length + 1);
  }

  /** The code of each text in a dictionary. */
  #recoding(dictionary: Dictionary): Float64Array {
    const positions = (this.#positions ??= new Map(this.#texts.map((text, i) => [text, i])));
    const codes =
      this.#recodings.get(dictionary) ?? Float64Array.from(dictionary, (t) => positions.get(t) ?? this.constant(t));
    this.#recodings.set(dictionary, codes);
    return codes;
  }

  /** A program with its text constants as doubles. */
  runnable(program: Program): Runnable {
    if (program.constants.every((value) => typeof value === 'number')) return program as Runnable;
    return { ...program, constants: program.constants.map((value) => this.constant(value)) };
  }

  /** A chunk as doubles. The array may be the chunk's own, or shared: read it, never write to it. */
  encode(type: DataType, chunk: Chunk): Float64Array {
    if (chunk.values instanceof Float64Array) return chunk.values;
    const texts = chunk.dictionary ? this.#texts : NO_TEXT;
    const known = converted.get(chunk);
    if (known?.texts === texts) return known.numbers;
    const numbers = isTemporal(type) ? millisecondsOf(type, chunk) : toNumbers(chunk);
    if (chunk.dictionary) {
      const codes = this.#recoding(chunk.dictionary);
      for (let row = 0; row < numbers.length; row++) numbers[row] = codes[numbers[row]] ?? Number.NaN;
    }
    converted.set(chunk, { numbers, texts });
    return numbers;
  }

  /** A step's results as chunks of its type. It takes over the arrays. */
  decode(type: DataType, results: readonly Float64Array[]): Chunk[] {
    if (type.kind === 'date')
      return results.map((numbers) =>
        fromNumbers(
          type,
          numbers.map((ms) => ms / MS_PER_DAY),
        ),
      );
    if (type.kind !== 'string') return results.map((numbers) => fromNumbers(type, numbers));
    if (this.#others.length === 0) return results.map((numbers) => fromNumbers(type, numbers, this.#texts));
    const dictionary = [...this.#texts, ...this.#others];
    const positions = new Map(this.#others.map((text, i) => [this.constant(text), this.#texts.length + i]));
    const positionOf = (code: number): number => (Number.isInteger(code) ? code : (positions.get(code) ?? code));
    return results.map((numbers) => fromNumbers(type, numbers.map(positionOf), dictionary));
  }
}
