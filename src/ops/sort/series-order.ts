import type { Codes } from '../../data/codes.js';
import { type Grouping, groupedRows } from '../../data/order.js';
import { takeIntegers } from '../../data/take.js';
import type { Work } from '../../data/work.js';

/** Rows by id and then time. Those that tie in both keep their order. */
export interface SeriesOrder extends Grouping {
  /** The first two rows that have one id and one time, if any do. */
  readonly duplicate?: readonly [number, number];
}

type Times = ArrayLike<number | bigint>;

/** The first position in `rows` whose time is not after that of the one before it in its series, or -1. */
function firstOutOfOrder({ rows, starts }: Grouping, times: Times): number {
  for (let series = 0; series + 1 < starts.length; series++) {
    for (let i = starts[series] + 1; i < starts[series + 1]; i++) if (times[rows[i]] <= times[rows[i - 1]]) return i;
  }
  return -1;
}

/**
 * Orders rows by id and time, with counting sorts. Most rows are in time order within each id already, so `rankTimes`,
 * which gives codes that rise with the times, is called only if they are not.
 */
export function* orderByIdAndTime(ids: Codes, times: Times, rankTimes: () => Codes): Work<SeriesOrder> {
  const byId = yield* groupedRows(ids);
  if (firstOutOfOrder(byId, times) < 0) return byId;
  const byTime = (yield* groupedRows(rankTimes())).rows;
  const regrouped = yield* groupedRows({ codes: takeIntegers(ids.codes, byTime), count: ids.count });
  const order = { rows: takeIntegers(byTime, regrouped.rows), starts: byId.starts };
  yield;
  const at = firstOutOfOrder(order, times);
  return at < 0 ? order : { ...order, duplicate: [order.rows[at - 1], order.rows[at]] };
}
