// pandas stores a Period as its number, counted from 1970 in steps of its frequency.
import type { Chunk } from '../../data/chunk.js';
import { DATE, type DataType } from '../../data/data-type.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import { MS_PER_DAY } from '../../data/time/time.js';

const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
/** pandas 2.2 renamed these. */
const OLD_NAMES = new Map(Object.entries({ A: 'Y', H: 'h', T: 'min', S: 's', L: 'ms', U: 'us', N: 'ns' }));

/** How the numbers of periods become the dates or times at which they start. */
export interface PeriodStarts {
  readonly type: DataType;
  convert(periods: Chunk): Chunk;
}

function scaled(type: DataType, startOf: (period: number) => number): PeriodStarts {
  return { type, convert: (periods) => fromNumbers(type, toNumbers(periods).map(startOf)) };
}

/** The reading of a type such as `period[M]` or `period[Q-MAR]`, whose suffix is where each year or week ends. */
export function periodStarts(dtype: string): PeriodStarts | undefined {
  const [, written, end] = /^period\[\d*([A-Za-z]+)(?:-([A-Z]{3}))?\]$/.exec(dtype) ?? [];
  const unit = OLD_NAMES.get(written) ?? written;
  switch (unit) {
    case 'Y':
    case 'Q':
    case 'M': {
      const shift = MONTHS.indexOf(end ?? 'DEC') - 11;
      return scaled(DATE, (period) => Date.UTC(1970, { Y: 12, Q: 3, M: 1 }[unit] * period + shift) / MS_PER_DAY);
    }
    case 'W':
      return scaled(DATE, (week) => 7 * week + WEEKDAYS.indexOf(end ?? 'SUN') - 10);
    case 'B':
      // Business day 0 is a Thursday, and each five make a week.
      return scaled(DATE, (day) => day + 2 * Math.floor((day + 3) / 5));
    case 'D':
      return scaled(DATE, (day) => day);
    case 'h':
    case 'min':
      return scaled({ kind: 'timestamp', unit: 'ms' }, (period) => period * (unit === 'h' ? 3_600_000 : 60_000));
    case 's':
    case 'ms':
    case 'us':
    case 'ns':
      return { type: { kind: 'timestamp', unit }, convert: (periods) => periods };
    default:
      return undefined;
  }
}
