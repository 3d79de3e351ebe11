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
  #positions: Map<Id, number> | undefined;

  constructor(
    type: DataType,
    readonly list: readonly Id[],
  ) {
    this.chunk =
      type.kind === 'string'
        ? { values: Int32Array.from(list.keys()), dictionary: list as string[] }
        : chunkOfTimes(type, list as number[]);
  }

  /** The position of each id, or -1. */
  find(ids: readonly Id[], found: Int32Array = new Int32Array(ids.length)): Int32Array {
    const { list } = this;
    // Feeds mostly go through the ids in order, which needs no look-up.
    for (let i = 0, last = -1; i < ids.length; i++) {
      found[i] = last = last + 1 < list.length && list[last + 1] === ids[i] ? last + 1 : this.positionOf(ids[i]);
    }
    return found;
  }

  /** The position of one id, or -1. */
  positionOf(id: Id): number {
    this.#positions ??= new Map(this.list.map((known, position) => [known, position]));
    return this.#positions.get(id) ?? -1;
  }
}
