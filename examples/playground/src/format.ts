const MISSING = '–';
const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat('en-US', options).format;
const cents = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const pips = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 4 });
const significant = formatter({ maximumSignificantDigits: 3 });
const signed = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: 'exceptZero' });

/** A whole number, with separators. */
export const count = formatter({ maximumFractionDigits: 0 });

/** A short label for an axis: 12.5K. */
export const compact = formatter({ notation: 'compact', maximumSignificantDigits: 4 });

/** A number of any size, to the precision that a reader can use. */
export function number(value: number | null | undefined): string {
  if (value == null || Number.isNaN(value)) return MISSING;
  const size = Math.abs(value);
  if (value !== 0 && (size < 1e-4 || size >= 1e12)) return value.toExponential(2);
  if (Number.isInteger(value) || size >= 1e5) return count(value);
  return size < 0.1 ? significant(value) : cents(value);
}

/** The same for a narrow cell, with millions and more as 613.5M. */
export function brief(value: number, format: (value: number) => string = number): string {
  return Math.abs(value) >= 1e6 && Math.abs(value) < 1e15 ? compact(value) : format(value);
}

/** A price: in cents or, if it is as small as an exchange rate, to four places. */
export function amount(value: number | null | undefined): string {
  if (!value || Math.abs(value) < 0.1) return number(value);
  return Math.abs(value) < 2 ? pips(value) : cents(value);
}

/** A condition's value, which is 1 or 0. */
export const truth = (value: number | null): string => (value === 1 ? 'true' : value === 0 ? 'false' : MISSING);

/** A change in percent, with its sign. */
export const change = (percent: number): string => (Number.isNaN(percent) ? MISSING : `${signed(percent)}%`);

/** A time taken. Browsers round their clocks to a tenth of a millisecond, at best. */
export function duration(ms: number): string {
  if (ms < 0.1) return '< 0.1 ms';
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

/** A row's time: in UTC if the frame has dates, with the clock only where it is not midnight. */
export function moment(time: number, dated: boolean): string {
  return dated ? new Date(time).toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ') : String(time);
}

/** A count with its noun. */
export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** A share as a percentage. */
export const percent = (share: number | null, digits = 1): string =>
  share === null ? MISSING : `${(100 * share).toFixed(digits)}%`;
