import type { Answer } from './answer.js';

/** What the map and the objects of one entry take, roughly. */
const OVERHEAD = 500;

const sizeOf = (key: string, { bytes }: Answer): number => 2 * key.length + bytes.length + OVERHEAD;

/** Answers by request and epoch. The least recently used go first. */
export class AnswerCache {
  /** Answers that are being made. One gives undefined if it cannot be shared after all. */
  readonly coming = new Map<string, Promise<Answer | undefined>>();
  hits = 0;
  readonly #answers = new Map<string, Answer>();
  #bytes = 0;

  constructor(readonly budget: number) {}

  get(key: string): Answer | undefined {
    const answer = this.#answers.get(key);
    if (answer && this.#answers.delete(key)) this.#answers.set(key, answer);
    return answer;
  }

  /** Lets equal requests wait for this one, and gives the function that ends their wait. Its answer may be newer. */
  promise(key: string, keyAt: (epoch: number) => string): (answer?: Answer) => void {
    let share = (_?: Answer): void => {};
    if (this.coming.has(key)) return share;
    const coming = new Promise<Answer | undefined>((resolve) => (share = resolve));
    this.coming.set(key, coming);
    coming.then((answer) => this.coming.delete(key) && answer && this.#keep(keyAt(answer.epoch), answer));
    return share;
  }

  #keep(key: string, answer: Answer): void {
    if (this.#answers.has(key)) return;
    this.#answers.set(key, answer);
    this.#bytes += sizeOf(key, answer);
    for (const [oldest, dropped] of this.#answers) {
      if (this.#bytes <= this.budget) break;
      this.#answers.delete(oldest);
      this.#bytes -= sizeOf(oldest, dropped);
    }
  }

  clear(): void {
    this.#answers.clear();
    this.#bytes = 0;
  }
}
