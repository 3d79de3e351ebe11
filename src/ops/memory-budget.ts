import { machineMemory } from '../data/machine.js';
import { checkTextBytes } from '../data/text-size.js';
import { QuantframeError } from '../errors/error.js';

/** Some rows, and the memory that an operator takes to hold and process them. */
export interface Footprint {
  readonly rows: number;
  /** All of it, working space and text included. */
  readonly bytes: number;
  /** The part that is strings, which live on the JavaScript heap. */
  readonly textBytes?: number;
}

/** Rows are numbered with 32-bit integers. */
const MAX_ROWS = 2 ** 31 - 2;
const REMEDY = 'Filter, aggregate or limit the rows first, or read them in batches with for await.';

let defaultLimit: number | undefined;

const gigabytes = (bytes: number): string =>
  `${(bytes / 1e9).toLocaleString('en-US', { maximumSignificantDigits: 3 })} GB`;

/** An action's `maxBytes`, and how much of it the operators that hold rows have reserved. */
export class MemoryBudget {
  readonly #limit: number;
  readonly #reservations = new Map<object, Footprint>();
  #bytes = 0;
  #textBytes = 0;

  constructor(maxBytes: number | undefined) {
    if (maxBytes !== undefined && !(maxBytes > 0)) {
      throw new QuantframeError('BAD_OPTION', `maxBytes must be a positive number, not ${maxBytes}.`);
    }
    this.#limit = maxBytes ?? (defaultLimit ??= (2 * machineMemory()) / 3);
  }

  /** The bytes that are not reserved. */
  get free(): number {
    return this.#limit - this.#bytes;
  }

  /** Refuses rows that would not fit beside the reservations. `subject` names the operator in that error. */
  check(subject: string, { rows, bytes, textBytes = 0 }: Footprint): void {
    checkTextBytes(subject, this.#textBytes + textBytes);
    if (rows <= MAX_ROWS && bytes <= this.free) return;
    const size = `${subject} would hold at least ${rows.toLocaleString('en-US')} rows (${gigabytes(bytes)})`;
    const others = this.#bytes > 0 ? `, of which other steps hold ${gigabytes(this.#bytes)}` : '';
    const limit = bytes > this.free ? `maxBytes is ${gigabytes(this.#limit)}${others}` : 'the limit is 2^31 rows';
    throw new QuantframeError('TOO_LARGE', `${size}, and ${limit}. ${REMEDY}`);
  }

  /** Counts rows that have passed `check` against later checks, until their owner releases them. */
  reserve(owner: object, footprint: Footprint): void {
    this.release(owner);
    this.#reservations.set(owner, footprint);
    this.#bytes += footprint.bytes;
    this.#textBytes += footprint.textBytes ?? 0;
  }

  /** Ends an owner's reservation, if it has one. */
  release(owner: object): void {
    const { bytes = 0, textBytes = 0 } = this.#reservations.get(owner) ?? {};
    this.#reservations.delete(owner);
    this.#bytes -= bytes;
    this.#textBytes -= textBytes;
  }
}
