import type { Chunk } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { compareText } from '../../data/dictionary.js';
import { chunkOfTimes } from '../../runtime/panel/times.js';

/** The id of one series. */
export type Id = string | number | bigint;

/** The order of ids, and of stored times. */
export function compareKeys(a: Id, b: Id): number {
  return typeof a === 'string' ? compareText(a, b as string) : a < (b as number) ? -1 : Number(a > (b as number));
}

/** The ids in a chunk that has no missing ones. */
export function idsIn({ values, dictionary }: Chunk): Id[] {
  return Array.from(values as ArrayLike<Id>, (value) => dictionary?.[value as number] ?? value);
}

/** A frame's ids in order. A series is known by its position here. */
export class Ids {
  readonly chunk: Chunk;
  /** All series: the numbers from 0 up. */
  readonly all: Int32Array;
  #positions: Map<Id, number> | undefined;
  /** For each series, the one that `find` last met after it. A list of ids is taken to begin after the last series. */
  #successors: Int32Array | undefined;

  constructor(
    type: DataType,
    readonly list: readonly Id[],
  ) {
    this.all = Int32Array.from(list.keys());
    this.chunk =
      type.kind === 'string'
        ? { values: this.all, dictionary: list as string[] }
        : chunkOfTimes(type, list as number[]);
  }

  /** The position of each id, or -1. */
  find(ids: readonly Id[], found: Int32Array = new Int32Array(ids.length)): Int32Array {
    const { list } = this;
    const successors = (this.#successors ??= this.all.map((series) => (series + 1) % list.length));
    if (list.length === 0) return found.fill(-1);
    // Feeds mostly go through the ids in the same order each time, which needs no look-up.
    for (let i = 0, last = list.length - 1; i < ids.length; i++) {
      const expected = successors[last];
      const series = (found[i] = list[expected] === ids[i] ? expected : this.positionOf(ids[i]));
      if (series < 0) continue;
      if (series !== expected) successors[last] = series;
      last = series;
    }
    return found;
  }

  /** The position of one id, or -1. */
  positionOf(id: Id): number {
    this.#positions ??= new Map(this.list.map((known, position) => [known, position]));
    return this.#positions.get(id) ?? -1;
  }
}
