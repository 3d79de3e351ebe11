import { LruMap } from '../../data/lru-map.js';
import type { Answer } from './answer.js';

/** What the map and the objects of one entry take, roughly. */
const OVERHEAD = 500;

const sizeOf = ({ bytes }: Answer, key: string): number => 2 * key.length + bytes.length + OVERHEAD;

/** Answers by request and epoch. The least recently used go first. */
export class AnswerCache extends LruMap<Answer> {
  /** Answers that are being made. One gives undefined if it cannot be shared after all. */
  readonly coming = new Map<string, Promise<Answer | undefined>>();
  hits = 0;

  constructor(bytes: number) {
    super(bytes, sizeOf);
  }

  /** Lets equal requests wait for this one, and gives the function that ends their wait. Its answer may be newer. */
  promise(key: string, keyAt: (epoch: number) => string): (answer?: Answer) => void {
    let share = (_?: Answer): void => {};
    if (this.coming.has(key)) return share;
    const coming = new Promise<Answer | undefined>((resolve) => (share = resolve));
    this.coming.set(key, coming);
    coming.then((answer) => this.coming.delete(key) && answer && this.set(keyAt(answer.epoch), answer));
    return share;
  }
}
