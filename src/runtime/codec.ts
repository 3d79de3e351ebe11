import { cast } from '../data/cells/cast.js';
import type { Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { type DataType, STRING } from '../data/data-type.js';
import { DictionaryBuilder } from '../data/dictionary.js';
import { flatten } from '../data/flatten.js';
import { fromNumbers } from '../data/numbers.js';
import { takeFloats } from '../data/take.js';
import { doublesOf, nanosecondsOf } from '../data/time/instants.js';
import { MS_PER_DAY } from '../data/time/time.js';
import { finish } from '../data/work.js';
import { type MapOperation, type PlanNode, ROW_TIME } from '../plan/node.js';
import type { Program } from '../plan/program.js';
import type { Runnable } from './program/tile.js';

type Dictionary = readonly string[];

const NO_CODES: readonly number[] = [];
/** Converted chunks are kept, so that a worker's copy of one stays useful from query to query. */
const converted = new WeakMap<Chunk, { numbers: Float64Array; codes: readonly number[] }>();
const spelled = new WeakMap<Chunk, Chunk>();

function chunkFrom(type: DataType, numbers: Float64Array, texts: Dictionary): Chunk {
  if (type.kind === 'string') return fromNumbers(type, numbers, texts);
  return fromNumbers(type, type.kind === 'date' ? numbers.map((ms) => ms / MS_PER_DAY) : numbers);
}

/** The first row of each run of rows that are equal in all columns, unless the runs are too short to be worth it. */
function runStarts(columns: readonly Float64Array[]): Int32Array | undefined {
  const rows = columns[0].length;
  const starts = new Set<number>();
  for (const column of columns) {
    for (let row = 0, previous = Number.NaN; row < rows; previous = column[row++]) {
      if (column[row] !== previous && starts.add(row).size > rows / 32) return undefined;
    }
  }
  return Int32Array.from(starts).sort();
}

/**
 * Turns cells of any type into the doubles that programs run on, and back. See `PlanNode` for the encoding. A text gets
 * its code when it is first met and keeps it, so one codec serves a query, or a subscription, from start to end.
 */
export class Codec {
  readonly #texts = new DictionaryBuilder();
  readonly #recodings = new WeakMap<Dictionary, number[]>();
  /** A copy of the texts that results can share, since it does not grow. */
  #dictionary: Dictionary = [];

  /** How many texts have codes. */
  get size(): number {
    return this.#texts.strings.length;
  }

  /** A program with its text constants as doubles, and with the means to run its maps. */
  runnable(program: Program): Runnable {
    const hasMaps = program.instructions.some(({ kind }) => kind === 'map');
    if (!hasMaps && program.constants.every((value) => typeof value === 'number')) return program as Runnable;
    const constants = program.constants.map((value) => (typeof value === 'number' ? value : this.#texts.codeOf(value)));
    return { ...program, constants, map: hasMaps ? (operation, inputs) => this.#map(operation, inputs) : undefined };
  }

  /** A chunk as doubles. The array may be the chunk's own, or shared: read it, never write to it. */
  encode(type: DataType, chunk: Chunk): Float64Array {
    if (chunk.values instanceof Float64Array) return chunk.values;
    const codes = chunk.dictionary ? this.#recoding(chunk.dictionary) : NO_CODES;
    const known = converted.get(chunk);
    if (known?.codes === codes) return known.numbers;
    const isWorthComparing = known && known.codes.length <= chunk.values.length;
    if (isWorthComparing && known.codes.every((code, i) => code === codes[i])) return known.numbers;
    const numbers = doublesOf(type, chunk);
    if (chunk.dictionary)
      for (let row = 0; row < numbers.length; row++) numbers[row] = codes[numbers[row]] ?? Number.NaN;
    converted.set(chunk, { numbers, codes });
    return numbers;
  }

  /** As `encode`, for the chunk of a stored column that a node reads. */
  load(node: PlanNode, type: DataType, chunk: Chunk): Float64Array {
    if (node.kind === 'column' && node.name === ROW_TIME.nanoseconds && type.kind !== 'float')
      return nanosecondsOf(type, chunk);
    if (node.kind !== 'column' || !node.asText || type.kind === 'float') return this.encode(type, chunk);
    const texts = spelled.get(chunk) ?? flatten(finish(cast(new Column(type, [chunk]), STRING)));
    spelled.set(chunk, texts);
    return this.encode(STRING, texts);
  }

  /** A node's results as chunks of its type. It takes over the arrays. */
  decode(type: DataType, results: readonly Float64Array[]): Chunk[] {
    const { strings } = this.#texts;
    if (type.kind === 'string' && this.#dictionary.length < strings.length) this.#dictionary = strings.slice();
    return results.map((numbers) => chunkFrom(type, numbers, this.#dictionary));
  }

  /** The code of each text in a dictionary, which may have grown since it was last seen. */
  #recoding(dictionary: Dictionary): readonly number[] {
    const codes = this.#recodings.get(dictionary) ?? [];
    while (codes.length < dictionary.length) codes.push(this.#texts.codeOf(dictionary[codes.length]));
    this.#recodings.set(dictionary, codes);
    return codes;
  }

  /** Text mostly stays the same along an id's rows, so each run of equal rows is mapped once. */
  #map(operation: MapOperation, inputs: readonly Float64Array[]): Float64Array {
    const starts = runStarts(inputs);
    if (!starts) return this.#mapRows(operation, inputs);
    const cells = this.#mapRows(
      operation,
      inputs.map((input) => takeFloats(input, starts)),
    );
    const results = new Float64Array(inputs[0].length);
    for (let run = 0; run < starts.length; run++) results.fill(cells[run], starts[run], starts[run + 1]);
    return results;
  }

  #mapRows({ mapping, takes, gives }: MapOperation, inputs: readonly Float64Array[]): Float64Array {
    const columns = takes.map(([carried, wanted], i) =>
      finish(cast(new Column(carried, [chunkFrom(carried, inputs[i], this.#texts.strings)]), wanted)),
    );
    const results = finish(mapping.run(columns));
    const column = gives.kind === 'string' ? finish(cast(results, gives)) : results;
    return this.encode(column.type, flatten(column));
  }
}
