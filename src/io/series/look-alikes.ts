import { flatten } from '../../data/flatten.js';
import { ranksOf } from '../../data/ranks.js';
import { option } from '../input/messages.js';
import { type FileTable, rowError } from './file-table.js';

const folded = (id: string): string => id.normalize('NFKC').trim().toLowerCase().replace(/\.$/, '');

/**
 * Refuses ids such as AAPL and aapl, where a slip has probably split one series in two. Such ids are real too (BCPC is
 * a stock and BCpC another), so two that ever share a time are left alone.
 */
export function refuseLookAlikes(file: FileTable, id: string, time: string): void {
  const column = file.table.column(id);
  // The chunks of a column of CSV share one dictionary.
  const dictionary = column.chunks[0]?.dictionary ?? [];
  const keys = dictionary.map(folded);
  if (new Set(keys).size === keys.length) return;
  const codes = flatten(column).values as Int32Array;
  // Files that were read together share it too, so it may have ids that this one lacks.
  const used = [...new Set(codes)];
  const firstCodes = new Map(used.map((code) => [keys[code], code] as const).reverse());
  const groupOf = keys.map((key) => firstCodes.get(key) as number);
  const doubtful = new Set(used.filter((code) => groupOf[code] !== code).map((code) => groupOf[code]));
  const { ranks, distinct } = ranksOf(flatten(file.table.column(time)));
  const seen = new Set<number>();
  for (let row = 0; row < codes.length; row++) {
    const group = groupOf[codes[row]];
    if (!doubtful.has(group)) continue;
    const place = group * distinct.values.length + ranks[row];
    if (seen.has(place)) doubtful.delete(group);
    else seen.add(place);
  }
  const row = codes.findIndex((code) => groupOf[code] !== code && doubtful.has(groupOf[code]));
  if (row < 0) return;
  const [later, first] = [codes[row], groupOf[codes[row]]].map((code) => JSON.stringify(dictionary[code].slice(0, 80)));
  const remedy = `Spell them alike, or set ${option('id', id)} to take the ids as they are.`;
  throw rowError('AMBIGUOUS_ID', file, row, `${later} and the earlier ${first} look like one id. ${remedy}`);
}
