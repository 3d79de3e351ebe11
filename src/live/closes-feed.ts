import { Column } from '../data/column.js';
import { isTemporal } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { ranksOf } from '../data/ranks.js';
import { Table } from '../data/table.js';
import { take } from '../data/take.js';
import { endOn } from '../data/time/known-times.js';
import { NS_PER_MS, stepOf } from '../data/time/time.js';
import { QuantframeError } from '../errors/error.js';
import { type StoredTime, startsOf } from '../runtime/panel/panel.js';
import { storedBound } from '../runtime/panel/select.js';
import { isWide, maxTime, timesOf } from '../runtime/panel/times.js';
import { type TimeText, textOfTime } from '../store/describe.js';
import type { Generation } from '../store/generation.js';
import { newestIn } from '../store/pending-rows.js';
import { clockOf } from '../store/query/join.js';
import type { Query } from '../store/query/query.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { rowsBefore, rowsThrough, timeAt } from '../store/rows/row-range.js';
import type { Rows } from '../store/rows/rows.js';
import { newestOf } from '../store/successor.js';
import type { Host } from './feed.js';
import { type Piece, RowsFeed, type Update } from './rows-feed.js';
import type { SubscribeOptions } from './subscriber.js';

/** Changes that close nothing wait for one that does, up to this many. */
const MOST_WAITING = 128;

/** A table's rows for each of its times in turn, with that time. */
function byTime(table: Table): [StoredTime, Table][] {
  const { type } = table.column('time');
  const { ranks, distinct } = ranksOf(flatten(table.column('time')));
  const times = Array.from(timesOf(type, distinct));
  if (times.length === 1) return [[times[0], table]];
  const counts = new Int32Array(times.length);
  for (const rank of ranks) counts[rank]++;
  const ends = startsOf(counts);
  const order = new Int32Array(ranks.length);
  for (const [row, rank] of ranks.entries()) order[ends[rank]++] = row;
  const sorted = new Table(
    Array.from(table.columns, ([name, column]) => [name, new Column(column.type, [take(flatten(column), order)])]),
  );
  return times.map((time, rank) => [time, sorted.slice(ends[rank] - counts[rank], ends[rank])]);
}

/** Gives the rows of each bar once, when its frame has a later row or has been advanced to its end. */
export class ClosesFeed extends RowsFeed {
  /** Where it began, once it has. */
  began: TimeText | undefined;
  /** The time of the last bar that the listener has had, or that was closed before it began. */
  #after: StoredTime | undefined;
  /** What decided which bars were closed at the last update, and whether a late row could still make one before the newest. */
  #seen: { readonly newest: StoredTime; readonly advanced: number | undefined; readonly hasGap: boolean } | undefined;
  readonly #screen: (table: Table) => Table;

  constructor(host: Host, query: Query, options: SubscribeOptions & { readonly screen: (table: Table) => Table }) {
    super(host, query, options);
    this.#screen = options.screen;
    this.start();
  }

  protected canWait(main: string, changes: number, own: DirtyRows | undefined): boolean {
    if (!this.#seen || changes >= MOST_WAITING) return false;
    const { newest, advanced, hasGap } = this.#seen;
    const generation = this.host.timeline.generationOf(main) as Generation;
    if (newestOf(generation) !== newest || generation.advanced !== advanced) return false;
    return !hasGap || !own || own.since >= newest;
  }

  protected async piecesOf({ generation, steps }: Update): Promise<Piece[]> {
    const { advanced } = generation;
    this.#seen = undefined;
    const hasEnded = (time: StoredTime): boolean =>
      advanced !== undefined && time !== -Infinity && endOn(clockOf(generation))(time) <= BigInt(advanced) * NS_PER_MS;
    let after = this.#after ?? this.#given(generation);
    const bars = await steps(async ({ rows, isLast, history }) => {
      const newest = newestIn(rows);
      const closed = isLast && hasEnded(newest) ? rows.lengths : rowsBefore(rows, newest);
      after ??= lastAmong(rows, closed);
      this.began ??= after === -Infinity ? after : textOfTime(rows, after);
      const had = rowsThrough(rows, after);
      const found = closed.some((count, series) => count > had[series]) ? byTime(await history(had, closed)) : [];
      after = found.at(-1)?.[0] ?? after;
      return found;
    });
    const pieces = bars
      .flat()
      .map(([time, table]): Piece => [this.#screen(table), { bar: textOfTime(generation.rows, time) }]);
    this.#after = after;
    const newest = newestOf(generation);
    this.#seen = { newest, advanced, hasGap: !adjoins(generation, after as StoredTime, newest) };
    return pieces.filter(([table]) => table.numRows > 0 || this.options.empty);
  }

  /** The option `after` as a stored time. It is refused if `keep` has dropped a later bar. */
  #given({ rows, shape }: Generation): StoredTime | undefined {
    const { after } = this.options;
    if (after === undefined) return undefined;
    const { time } = rows.layout;
    const given = typeof after === 'number' && isTemporal(time.type) ? new Date(after) : after;
    const bound = after === -Infinity ? after : storedBound(time, 'after', given, 'last');
    if (bound >= (rows.lastDropped ?? -Infinity)) return isWide(time.type) ? bound : Number(bound);
    const dropped = textOfTime(rows, rows.lastDropped as StoredTime);
    const problem = `The closes cannot resume without a gap: ${shape.name} has dropped bars up to ${dropped}.`;
    throw new QuantframeError('BARS_DROPPED', `${problem} Subscribe without after, or raise keep.`);
  }
}

/** Whether there is no room for a bar between two times. */
function adjoins(generation: Generation, earlier: StoredTime, later: StoredTime): boolean {
  if (earlier >= later || earlier === -Infinity) return earlier >= later;
  const { type } = generation.rows.layout.time;
  return type.bars !== undefined && endOn({ type, dates: false })(earlier) >= BigInt(later) * stepOf(type);
}

/** The latest time among the first rows of each series, or else among those that were dropped. */
function lastAmong(rows: Rows, counts: Int32Array): StoredTime {
  let last = rows.lastDropped ?? -Infinity;
  for (const [series, count] of counts.entries()) if (count > 0) last = maxTime(last, timeAt(rows, series, count - 1));
  return last;
}
