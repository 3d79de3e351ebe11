import { isMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { isNumeric, TIMESTAMP } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import { parseClock } from '../../data/time/parse-time.js';
import { MS_PER_DAY } from '../../data/time/time.js';
import { zoneOfOffsets } from '../../data/time/zone.js';
import { quoted } from '../input/messages.js';
import { isTimeName, sameName } from '../input/names.js';
import { type FileTable, rowError } from './file-table.js';

/** Dates with times of day that are numbers such as 093000, as from Stooq and MetaStock. */
function withNumericClock({ table }: FileTable, dates: Column): Column {
  const field = table.schema.find(({ name, type }) => isNumeric(type) && sameName(name, 'time'));
  if (!field) return dates;
  const clock = toNumbers(flatten(table.column(field.name)));
  const isClock = (n: number): boolean => Number.isInteger(n) && n >= 0 && n < 24e4 && n % 1e4 < 6000 && n % 100 < 60;
  // Without five digits anywhere, 930 may be hours and minutes or a count.
  if (!clock.some((n) => n >= 1e4) || !clock.every(isClock)) return dates;
  const seconds = (n: number): number => 3600 * Math.floor(n / 1e4) + 60 * Math.floor((n % 1e4) / 100) + (n % 100);
  const times = toNumbers(flatten(dates)).map((day, row) => day * MS_PER_DAY + 1000 * seconds(clock[row]));
  return new Column(TIMESTAMP, [fromNumbers(TIMESTAMP, times)]);
}

/** Dates with the times of day from another column, if the file has one. */
export function withClock(file: FileTable, dates: Column): Column {
  const { table } = file;
  const field = table.schema.find(({ name, type }) => type.kind === 'string' && isTimeName(name));
  if (!field) return withNumericClock(file, dates);
  const clock = flatten(table.column(field.name));
  const stamps = (clock.dictionary ?? []).map((text) => parseClock(text.trim()));
  if (!stamps.some((stamp) => stamp && stamp.wall > 0)) return dates;
  const times = toNumbers(flatten(dates)).map((day, row) => {
    const stamp = isMissing(clock, row) ? undefined : stamps[clock.values[row] as number];
    if (stamp) return day * MS_PER_DAY + stamp.wall - (stamp.offset ?? 0);
    const text = quoted(String(table.column(field.name).get(row) ?? ''));
    throw rowError('BAD_CELL', file, row, `${text} in column ${field.name} is not a time of day.`);
  });
  const zone = zoneOfOffsets(stamps.flatMap((stamp) => (stamp ? (stamp.offset ?? 0) : [])));
  return new Column({ kind: 'timestamp', unit: 'ms', ...zone }, [fromNumbers(TIMESTAMP, times)]);
}
