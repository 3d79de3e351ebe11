// Users' regular expressions, on RE2, which never backtracks. One search still takes the text's length times the
// pattern's size at worst, and a replacement searches once for each match. So both are limited, and the work pauses.

import { RE2JS, RE2JSException } from 're2js';
import { QuantframeError } from '../errors/error.js';
import { checkTextLength } from './text-size.js';
import type { Work } from './work.js';

const MAX_PATTERN = 1000;
const MAX_INSTRUCTIONS = 2000;
/** A step is one instruction on one character. A search cannot pause, and so many take a few tenths of a second. */
const MAX_SEARCH_STEPS = 2 ** 24;
const STEPS_BETWEEN_PAUSES = 2 ** 18;
const MAX_UNPAUSED_MS = 1000;

let stepsSincePause = 0;
/** When the present run of synchronous code first used a regular expression. */
let unpausedSince: number | undefined;

function tooLarge(problem: string): never {
  throw new QuantframeError('TOO_LARGE', problem);
}

/** Refuses to go on where pauses are not heeded, as within the rows that an engine computes together. */
function checkUnpaused(): void {
  if (unpausedSince === undefined) queueMicrotask(() => (unpausedSince = undefined));
  unpausedSince ??= performance.now();
  if (performance.now() - unpausedSince <= MAX_UNPAUSED_MS) return;
  unpausedSince = undefined;
  tooLarge('Regular expressions may hold the thread for at most a second. Simplify them, or use a DataFrame.');
}

/** A compiled pattern. */
export class Regex {
  readonly #compiled: RE2JS;
  readonly #size: number;

  constructor(pattern: string) {
    if (pattern.length > MAX_PATTERN) tooLarge('A regular expression has at most 1,000 characters.');
    checkUnpaused();
    try {
      this.#compiled = RE2JS.compile(pattern);
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      const remedy = "The syntax is RE2's, which has no look-around and no back-references.";
      throw new QuantframeError('BAD_ARGUMENT', `${pattern} is no regular expression (${error.message}). ${remedy}`);
    }
    this.#size = this.#compiled.programSize();
    if (this.#size > MAX_INSTRUCTIONS) tooLarge(`${pattern} has over 2,000 parts once its repeats are written out.`);
  }

  /** How many capturing groups it has. */
  get groups(): number {
    return this.#compiled.groupCount();
  }

  /** Whether it matches anywhere in the text. */
  *test(text: string): Work<boolean> {
    if (this.#isPauseDue(text.length)) yield* this.#pause();
    return this.#compiled.test(text);
  }

  /** A group of the first match, or the empty text. */
  *extract(text: string, group: number): Work<string> {
    if (this.#isPauseDue(text.length)) yield* this.#pause();
    const matcher = this.#compiled.matcher(text);
    return (matcher.find() && matcher.group(group)) || '';
  }

  /** The text with each match replaced by some parts: text, or the numbers of groups. */
  *replace(text: string, parts: readonly (string | number)[]): Work<string> {
    const matcher = this.#compiled.matcher(text);
    let result = '';
    for (let done = 0; ; done = matcher.end()) {
      if (this.#isPauseDue(text.length - done)) yield* this.#pause();
      if (!matcher.find()) return result + text.slice(done);
      result += text.slice(done, matcher.start());
      for (const part of parts) {
        result += typeof part === 'string' ? part : (matcher.group(part) ?? '');
        checkTextLength('regexpReplace', result.length);
      }
    }
  }

  #isPauseDue(length: number): boolean {
    const steps = (length + 1) * this.#size;
    if (steps > MAX_SEARCH_STEPS) {
      const most = (Math.floor(MAX_SEARCH_STEPS / this.#size) - 1).toLocaleString('en-US');
      tooLarge(`The regular expression ${this.#compiled.pattern()} takes texts of at most ${most} characters.`);
    }
    return (stepsSincePause += steps) >= STEPS_BETWEEN_PAUSES;
  }

  *#pause(): Work<void> {
    stepsSincePause = 0;
    yield;
    checkUnpaused();
  }
}
