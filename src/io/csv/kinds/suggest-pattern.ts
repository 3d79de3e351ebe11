import { timeParser } from '../../../data/time/pattern.js';

/** The usual shapes of a date, a time of day and a zone. None leaves the order of day and month to a guess. */
const DATES = ['yyyyMMdd', 'yyyy-MM-dd', 'yyyy.MM.dd', 'yyyy/MM/dd', 'yyyy_MM_dd'];
const CLOCKS = [
  'HH:mm:ss',
  'HH:mm:ss.SSSSSSSSS',
  'HH:mm:ss:SSS',
  'HH:mm',
  'HHmm',
  'HHmmss',
  'HHmmssSSS',
  'HHmmssSSSSSS',
  'HHmmss.SSSSSSSSS',
  'HH.mm.ss',
  'HH-mm-ss',
];
const ZONES = ['', 'XXX', ' XXX', ' VV'];

/** A pattern that reads all of some trimmed texts, if a usual one does. */
export function suggestPattern(texts: readonly string[]): string | undefined {
  const match = /^(?:18|19|20)\d\d[-./_]?\d\d[-./_]?\d\d(?:$|([-T_ :,]{0,2})\d)/.exec(texts[0] ?? '');
  if (!match) return undefined;
  const gap = match[1]?.replace('T', "'T'");
  const ends = gap === undefined ? [''] : CLOCKS.flatMap((clock) => ZONES.map((zone) => gap + clock + zone));
  return DATES.flatMap((date) => ends.map((end) => date + end)).find((pattern) => texts.every(timeParser(pattern)));
}
