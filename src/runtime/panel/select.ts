import { type Field, isTemporal } from '../../data/data-type.js';
import { take } from '../../data/take.js';
import { parseInstant } from '../../data/time/parse-time.js';
import { floorDivide, NS_PER_DAY, NS_PER_MS, stepOf } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import { nearestName } from '../../errors/suggest.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { IdSet, Plan } from '../../plan/node.js';
import { type IdPartition, idText, type Panel, type Part, type StoredTime } from './panel.js';

/** A time as users give it: a Date or ISO text, or a number if the time column holds numbers. */
export type TimeInput = Date | string | number | bigint;

/** The first or last stored time of a range. As the last, a date without a time of day stands for that whole day. */
export function storedBound(time: Field, option: string, input: TimeInput, side: 'first' | 'last'): StoredTime {
  const refuse = (wanted: string): never => {
    const given = typeof input === 'string' ? JSON.stringify(input) : String(input);
    throw new QuantframeError('BAD_OPTION', `${option} must be ${wanted}, like the column ${time.name}, not ${given}.`);
  };
  if (!isTemporal(time.type)) {
    if (typeof input === 'string' && /^-?\d+$/.test(input)) return BigInt(input);
    return typeof input === 'bigint' || (typeof input === 'number' && !Number.isNaN(input))
      ? input
      : refuse('a number');
  }
  const exact = input instanceof Date && !Number.isNaN(input.getTime()) && BigInt(input.getTime()) * NS_PER_MS;
  const parsed =
    exact !== false ? { nanoseconds: exact, dateOnly: false } : typeof input === 'string' && parseInstant(input);
  if (!parsed) return refuse('a Date or ISO text such as 2024-03-11');
  const step = stepOf(time.type);
  const slack = side === 'first' ? step - 1n : parsed.dateOnly ? NS_PER_DAY - 1n : 0n;
  return floorDivide(parsed.nanoseconds + slack, step);
}

/** The first position from `low` up to `high` that is not `before`, where all that are come first. */
export function search(low: number, high: number, before: (position: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (before(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For each series of a part, how many of its rows have a time that is `early`. */
export function countEarly({ segment, starts, counts }: Part, early: (time: StoredTime) => boolean): Int32Array {
  const { calendar, timeIndexes } = segment;
  const limit = search(0, calendar.values.length, (timeIndex) => early(calendar.values[timeIndex]));
  if (limit === calendar.values.length) return counts;
  if (limit === 0) return new Int32Array(counts.length);
  const before = (row: number): boolean => timeIndexes[row] < limit;
  return counts.map((count, series) => search(starts[series], starts[series] + count, before) - starts[series]);
}

/** The same rows up to and including a time, without a copy. */
export function upTo(panel: Panel, last: StoredTime): Panel {
  const cut = (part: Part): Part => ({ ...part, counts: countEarly(part, (time) => time <= last) });
  return { ...panel, idPartitions: panel.idPartitions.map(({ ids, parts }) => ({ ids, parts: parts.map(cut) })) };
}

/** For each series of an id partition, 1 if its id is in the set and otherwise 0. */
export function membership(idPartition: IdPartition, ids: IdSet): Float64Array {
  const members = new Float64Array(idPartition.ids.values.length).fill(1);
  return ids ? members.map((_, series) => Number(ids.has(idText(idPartition, series)))) : members;
}

/** The same rows for some ids only, without a copy. */
export function withIds(panel: Panel, ids: IdSet): Panel {
  if (!ids) return panel;
  const idPartitions = panel.idPartitions.flatMap((idPartition) => {
    const members = membership(idPartition, ids);
    const kept = Int32Array.from(members.keys()).filter((series) => members[series]);
    const parts = idPartition.parts.map(({ segment, starts, counts }) => ({
      segment,
      starts: kept.map((series) => starts[series]),
      counts: kept.map((series) => counts[series]),
    }));
    return kept.length > 0 ? [{ ids: take(idPartition.ids, kept), parts }] : [];
  });
  return { ...panel, idPartitions };
}

/** Refuses a plan that lists an id which the panel does not have. */
export function checkListedIds(panel: Panel, { listed }: Plan): void {
  if (listed.size === 0) return;
  const known = new Set(
    panel.idPartitions.flatMap((idPartition) =>
      Array.from(idPartition.ids.values.keys(), (i) => idText(idPartition, i)),
    ),
  );
  for (const [id, span] of listed) {
    if (known.has(id)) continue;
    const nearest = nearestName(id, known);
    throw new FormulaError(
      'UNKNOWN_ID',
      `There is no id '${id}'.${nearest ? ` Did you mean '${nearest}'?` : ''}`,
      span,
    );
  }
}
