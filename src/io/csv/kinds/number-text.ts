import { isTimeText } from '../../../data/time/parse-time.js';
import { isMissingText } from './missing.js';

/** A decimal mark. */
export type Mark = '.' | ',';

const SUFFIXES: Record<string, number> = { '%': -2, k: 3, K: 3, m: 6, M: 6, B: 9, bn: 9, T: 12 };
const CURRENCY = '[A-Z]{0,2}\\p{Sc}|(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|HKD|INR|SEK|NOK|DKK|PLN|BRL|kr|zł)';

function patternFor(mark: string, group: string): RegExp {
  // Groups are threes, or twos before the last three as in India. No group starts with 0, so 0,123 is a fraction.
  const whole = `\\d*|[1-9]\\d{0,2}(?:(?:[${group} '’]\\d{3})+|(?:${group}\\d\\d)+${group}\\d{3})`;
  const amount = `(${whole})(?:${mark}(\\d*))?(?:[eE]([+-]?\\d{1,3}))?`;
  return new RegExp(`^([+-]?)(?:(?:${CURRENCY}) ?([+-]?))?${amount} ?(%|[kKmMBT]|bn)? ?(?:${CURRENCY})?(-?)$`, 'u');
}

let patterns: Record<Mark, RegExp> | undefined;

/** A number as people write it, such as `($1,234.50)`, `1 234,5 €`, `1.2M` or `3%`, or NaN if it is none. */
export function parseNumber(text: string, mark: Mark): number {
  if (mark === '.' && /^-?\d+(\.\d*)?([eE][-+]?\d{1,3})?$/.test(text)) return Number(text);
  if (/\d[-/:]\d/.test(text)) return Number.NaN;
  // NFKC turns no-break spaces and full-width digits into ordinary ones. It would also turn 10² into 102.
  const tidy = text.replace(/[\u00a0\u2009\u202f\uff01-\uff5e]/g, (char) => char.normalize('NFKC')).trim();
  const bracketed = tidy.startsWith('(') && tidy.endsWith(')');
  const inner = (bracketed ? tidy.slice(1, -1) : tidy).replace(/[−–]/, '-');
  if (/^[+-]?(inf|infinity|∞)$/i.test(inner)) return inner.startsWith('-') ? -Infinity : Infinity;
  if (!/\d/.test(inner)) return Number.NaN;
  patterns ??= { '.': patternFor('\\.', ','), ',': patternFor(',', '\\.') };
  const match = patterns[mark].exec(inner);
  if (!match) return Number.NaN;
  const [, before, after = '', whole, fraction = '', exponent = '0', suffix, trailing] = match;
  const sign = before + after + trailing + (bracketed ? '-' : '');
  // Shifting the exponent is exact, where multiplying would make 1.1K into 1100.0000000000002.
  return Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}e${Number(exponent) + (SUFFIXES[suffix] ?? 0)}`);
}

/** Whether the text is a number with either decimal mark. */
export function isNumberText(text: string): boolean {
  return !Number.isNaN(parseNumber(text, '.')) || !Number.isNaN(parseNumber(text, ','));
}

/** Whether the text is neither missing nor a number nor a time. */
export function isWord(text: string): boolean {
  return !isMissingText(text) && !isNumberText(text) && !isTimeText(text);
}
