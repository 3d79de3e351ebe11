import type { DateOrder } from '../../../data/time/parse-date.js';
import { isTimeText } from '../../../data/time/parse-time.js';
import { timeParser } from '../../../data/time/pattern.js';
import { isCodeName, isTimeName, sameName } from '../../input/names.js';
import type { SeriesOptions } from '../../series/options.js';
import { parseBigint, parseBoolean } from '../kinds/exact.js';
import type { Format } from '../kinds/format.js';
import { isNumberText } from '../kinds/number-text.js';
import { numericSpelling } from '../kinds/numeric-times.js';
import { spread } from '../spread.js';

/** Whether the first digit is a zero that a number would not have, as in the ticker 0700. */
function isPadded(cell: string): boolean {
  return cell.charCodeAt(0) <= 48 && /^\s*0\d+\s*$/.test(cell);
}

function isTooLong(cell: string): boolean {
  return cell.length > 15 && !Number.isSafeInteger(Number(cell));
}

/**
 * Whether dates such as 24/03/11 may begin with their year. Nearly any list of them fits that order, so it counts only
 * where the last number is the one that changes most from row to row, as a day does.
 */
function mayBeYearFirst(cells: readonly string[]): boolean {
  const changes = [0, 0, 0];
  let previous: string[] | undefined;
  for (const cell of cells) {
    const fields = (/^\s*(\d\d)[-/.](\d\d?)[-/.](\d\d)\b/.exec(cell) ?? /^\s*(\d\d)(\d\d)(\d\d)\s*$/.exec(cell))?.slice(
      1,
    );
    if (!fields) return false;
    for (let i = 0; i < 3; i++) if (previous && previous[i] !== fields[i]) changes[i]++;
    previous = fields;
  }
  return changes[2] > Math.max(changes[0], changes[1]);
}

/**
 * The kind of a column, by its name and by what most of its first values are. The cells that are not of that kind
 * then become errors, so that one typo cannot turn a column of prices into text. It gives nothing for text.
 */
export function chooseFormat(name: string, values: readonly string[], options: SeriesOptions): Format | undefined {
  const among = (...names: readonly (string | false | undefined)[]): boolean =>
    names.some((other) => other && sameName(other, name));
  const numbers: Format = { kind: 'number', styles: options.decimal ? [options.decimal] : ['.', ','] };
  if (among(...(options.numbers ?? []))) return numbers;
  if (among(...[options.id].flat(), ...(options.text ?? []))) return undefined;
  const sample = spread(values.length).map((i) => values[i]);
  const most = (test: (cell: string) => unknown): boolean => 2 * sample.filter(test).length >= sample.length;
  // In a file with a column for each ticker, SYM and T head prices, not symbols and times.
  const priced = (): boolean => sample.length > 0 && most((cell) => /\d[.,]0*[1-9]/.test(cell) && isNumberText(cell));
  if (isCodeName(name) && !among(options.time) && !priced() && !options.wide) return undefined;

  // pandas and some vendors leave the first column, which has the times, without a name.
  const isUnnamed = name === 'column1';
  const timely = among(options.time) || (isTimeName(name) && !/^[A-Z]{1,3}$/.test(name));
  const times = (spelling?: string): Format => {
    const orders: DateOrder[] = mayBeYearFirst(values) ? ['ymd', 'dmy', 'mdy'] : ['dmy', 'mdy'];
    return { kind: 'time', styles: options.dates ? [options.dates] : orders, spelling };
  };
  if (values.length === 0) return timely ? times() : numbers;

  const { timeFormat } = options;
  if (timeFormat !== undefined) {
    const parse = timeParser(timeFormat);
    const fits = most((cell) => parse(cell.trim())) && (timely || isUnnamed || !most(isNumberText));
    if (fits || among(options.time)) return { kind: 'time', styles: ['ymd'], spelling: timeFormat };
  }
  if (!(timely && most((cell) => isTimeText(cell) && !isNumberText(cell))) && most(isNumberText)) {
    const meaning = /dat(e|um)|fecha|stamp/i.test(name)
      ? 'date'
      : isUnnamed || /month/i.test(name)
        ? 'calendar'
        : 'time';
    const spelling = timely || isUnnamed ? numericSpelling(sample, values, meaning) : undefined;
    if (spelling) return times(spelling);
    if (!timely && values.some(isPadded)) return undefined;
    const long = values.some(isTooLong) && values.every((cell) => parseBigint(cell) !== undefined);
    return long ? { kind: 'bigint', styles: [''] } : numbers;
  }
  if (most(isTimeText) || among(options.time) || (timely && sample.some(isTimeText))) return times();
  return values.every((cell) => parseBoolean(cell) !== undefined) ? { kind: 'boolean', styles: [''] } : undefined;
}
