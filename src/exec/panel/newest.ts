import { isMissing } from '../../column/chunk.js';
import { type Field, isTemporal } from '../../column/data-type.js';
import { NS_PER_DAY, stepOf } from '../../column/time.js';
import { QuantframeError } from '../../errors/error.js';
import { type Block, lengthsOf, type StoredTime, timeAt } from './panel.js';

/** Each series' newest row. */
export interface NewestRows {
  /** Its position in the series. */
  readonly skips: Int32Array;
  /** 1, or 0 if the series has no such row. */
  readonly counts: Int32Array;
  readonly times: readonly (StoredTime | undefined)[];
}

const DEFAULT_MAX_AGE_DAYS = 14;

/** Finds each series' last row that has a value in any of `columns`, or its very last if none is named. */
export function newestRows(block: Block, columns: readonly string[]): NewestRows {
  const skips = lengthsOf(block).slice();
  const counts = new Int32Array(skips.length);
  const times = new Array<StoredTime | undefined>(skips.length).fill(undefined);
  for (const part of block.parts.toReversed()) {
    const chunks = columns.flatMap((name) => part.segment.columns.get(name)?.chunks ?? []);
    for (let series = 0; series < skips.length; series++) {
      const start = part.starts[series];
      for (let row = start + part.counts[series] - 1; row >= start && counts[series] === 0; row--) {
        skips[series]--;
        let empty = chunks.length > 0;
        for (const chunk of chunks) empty &&= isMissing(chunk, row);
        if (empty) continue;
        counts[series] = 1;
        times[series] = timeAt(part.segment, row);
      }
    }
  }
  return { skips, counts, times };
}

/** The later of two times, either of which may be absent. */
export function later(a: StoredTime | undefined, b: StoredTime | undefined): StoredTime | undefined {
  return a === undefined || (b !== undefined && b > a) ? b : a;
}

/** The oldest time that is at most `maxAge` before the newest: in days, or in the units of a numeric time column. */
export function oldestAllowed({ type }: Field, newest: StoredTime | undefined, maxAge?: number): StoredTime {
  if (maxAge !== undefined && !(typeof maxAge === 'number' && maxAge >= 0)) {
    const unit = isTemporal(type) ? 'days' : "the time column's units";
    throw new QuantframeError('BAD_OPTION', `maxAge must be a number of ${unit}, from 0 to Infinity, not ${maxAge}.`);
  }
  const age = isTemporal(type)
    ? (maxAge ?? DEFAULT_MAX_AGE_DAYS) * Number(NS_PER_DAY / stepOf(type))
    : (maxAge ?? Infinity);
  if (newest === undefined || age === Infinity) return -Infinity;
  return typeof newest === 'bigint' ? newest - BigInt(Math.round(age)) : newest - age;
}
