import type { Table } from '../data/table.js';
import { splitAtNewest } from '../plan/newest.js';
import type { Plan } from '../plan/node.js';
import { Codec } from './codec.js';
import { execute } from './execute.js';
import { relevantRows } from './history.js';
import { latestTable, seriesOf } from './latest-table.js';
import { latestOf, newestRows, newestTime, oldestAllowed } from './panel/newest.js';
import type { Panel, StoredTime } from './panel/panel.js';
import { storedBound, type TimeInput, upTo, withIds } from './panel/select.js';
import type { Runner, RunOptions } from './runner.js';

/** The options of `latest`. */
export interface LatestOptions extends RunOptions {
  /** Rows after this time do not count. */
  readonly at?: TimeInput;
  /**
   * An id whose newest row is older than the frame's newest by more than this is missing. It is in days, 14 by default,
   * or in the units of a numeric time column, where the default is no limit.
   */
  readonly maxAge?: number;
}

/** A plan's results for each id's newest row. */
export async function latest(whole: Panel, plan: Plan, runner: Runner, options: LatestOptions): Promise<Table> {
  const { at, maxAge, ...run } = options;
  const last = at === undefined ? undefined : storedBound(whole.time, 'at', at, 'last');
  const panel = relevantRows(whole, plan, last);
  const past = last === undefined ? whole : upTo(whole, last);
  const listed = withIds(past, plan.universe);

  const groups = splitAtNewest(plan, [panel.id.name, panel.time.name]).map((group) => {
    const rows = listed.idPartitions.map((idPartition) => newestRows(idPartition, group.columns, panel.time.type));
    const newest =
      listed === past ? latestOf(rows.map(({ times }) => latestOf(times))) : newestTime(past, group.columns);
    return { group, rows, oldest: oldestAllowed(panel.time, newest, maxAge) };
  });
  const requests = groups.flatMap(({ group, rows }) => group.frontier.map((node) => ({ node, rows })));
  const codec = new Codec();
  const { values } = await execute(panel, requests, { ...run, runner, codec });

  const known = groups.map(({ group, rows, oldest }) => {
    const times = ([] as (StoredTime | undefined)[]).concat(...rows.map((own) => own.times));
    const frontier = values.splice(0, group.frontier.length).map((idPartitions) => {
      const all = new Float64Array(times.length);
      let series = 0;
      for (const [idPartition, { counts }] of rows.entries()) {
        for (let i = 0, next = 0; i < counts.length; i++)
          all[series++] = counts[i] ? idPartitions[idPartition][next++] : Number.NaN;
      }
      return all;
    });
    return { group, times, values: frontier, oldest };
  });
  return latestTable(seriesOf(listed), plan, known, codec);
}
