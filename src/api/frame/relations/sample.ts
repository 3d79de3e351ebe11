import { takeTable } from '../../../data/cells/take-rows.js';
import { Table } from '../../../data/table.js';
import { SLICE_ROWS, type Work } from '../../../data/work.js';
import { QuantframeError } from '../../../errors/error.js';
import { fromTheFront, Reader } from '../../../ops/reader.js';
import type { Relation } from '../../../ops/relation.js';

/** The finaliser of MurmurHash3, which maps 32 bits one to one. */
function mix(bits: number): number {
  const first = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** Chooses rows by their positions alone, so that neither batches nor threads change the choice. */
class Sampler {
  readonly #key: number;
  readonly #logOfMiss: number;
  #draws = 0;
  /** How many rows are passed over before the next that is kept. */
  #gap: number;

  constructor(fraction: number, seed: number) {
    this.#key = mix(mix(Math.floor(seed / 2 ** 32)) ^ seed);
    this.#logOfMiss = Math.log1p(-fraction);
    this.#gap = fraction === 0 ? Infinity : this.#nextGap();
  }

  /** The chosen ones among the next rows. */
  *choose(table: Table, names: readonly string[]): Work<Table> {
    const parts: Table[] = [];
    const rows = new Int32Array(Math.min(table.numRows, SLICE_ROWS));
    for (let from = 0; from < table.numRows; from += SLICE_ROWS, yield) {
      const slice = table.slice(from, from + SLICE_ROWS);
      parts.push(yield* takeTable(slice, names, [this.#list(slice.numRows, rows)]));
    }
    return Table.concat(parts[0].schema, parts);
  }

  #list(count: number, rows: Int32Array): Int32Array {
    let kept = 0;
    let row = this.#gap;
    for (; row < count; row += 1 + this.#nextGap()) rows[kept++] = row;
    this.#gap = row - count;
    return rows.slice(0, kept);
  }

  /** The gaps between the successes of independent trials are geometric. */
  #nextGap(): number {
    const uniform = ((mix(mix(this.#draws++ | 0) + this.#key) >>> 0) + 0.5) / 2 ** 32;
    return Math.floor(Math.log(uniform) / this.#logOfMiss);
  }
}

/** Keeps each row with one probability. No condition passes it, since that would change the rows' positions. */
export function sample(input: Relation, fraction: number, seed: number): Relation {
  if (!(typeof fraction === 'number' && fraction >= 0 && fraction <= 1) || !Number.isSafeInteger(seed)) {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      `sample takes a fraction from 0 to 1, and perhaps a whole number as its seed.`,
    );
  }
  const relation: Relation = {
    schema: input.schema,
    plan(pushdown) {
      if (pushdown.backwards) return fromTheFront(relation, pushdown);
      const { columns, stepwise } = pushdown;
      const reader = new Reader(input, { columns, stepwise });
      return {
        label: () => `Sample ${fraction} with the seed ${seed}`,
        inputs: [reader.operator],
        async *batches(action) {
          const sampler = new Sampler(fraction, seed);
          for await (const table of reader.tables(action)) yield await action.run(sampler.choose(table, columns));
        },
      };
    },
  };
  return relation;
}
