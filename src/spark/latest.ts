import { isMissing } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import { groupRows } from '../data/order.js';
import { ranksOf } from '../data/ranks.js';
import { Table } from '../data/table.js';
import { take } from '../data/take.js';
import { type NewestGroup, splitAtNewest } from '../plan/newest.js';
import { nodesBeneath, type PlanNode } from '../plan/node.js';
import { Codec } from '../runtime/codec.js';
import { latestTable, seriesOf } from '../runtime/latest-table.js';
import { later, newestRows, oldestAllowed } from '../runtime/panel/newest.js';
import { lengthsOf, type Panel } from '../runtime/panel/panel.js';
import { upTo } from '../runtime/panel/select.js';
import { timesOf } from '../runtime/panel/times.js';
import type { Query } from './query.js';
import { legsOf } from './shuffles.js';
import { fieldsOf, historyOf, leadingStages, numbered, panelOf, type Stage } from './stage.js';

/** For each series that has rows, the position in the whole panel of its newest one, or -1 if none counts. */
function newestPositions(panel: Panel, columns: readonly string[]): Int32Array {
  const positions: number[] = [];
  let start = 0;
  for (const idPartition of panel.idPartitions) {
    const { skips, counts } = newestRows(idPartition, columns);
    for (const [series, length] of lengthsOf(idPartition).entries()) {
      if (length > 0) positions.push(counts[series] > 0 ? start + skips[series] : -1);
      start += length;
    }
  }
  return Int32Array.from(positions);
}

/** One row for each id: its last time, and for each group the time and the frontier of its newest row. */
async function newestOf(
  query: Query,
  groups: readonly NewestGroup[],
  reads: readonly PlanNode[],
  rows: Table,
): Promise<Table> {
  const panel = panelOf(query, rows);
  const frontier = numbered(groups.flatMap((group) => group.frontier));
  const [ids, times, ...values] = (await historyOf(panel, reads, frontier, { to: query.request.to })).columns.values();
  const past = query.last === undefined ? panel : upTo(panel, query.last);
  const newest = (columns: readonly string[], of: readonly Column[]): Column[] => {
    const positions = newestPositions(past, columns);
    return of.map((column) => new Column(column.type, [take(flatten(column), positions)]));
  };
  const ofGroups = groups.flatMap(({ columns, frontier }) =>
    newest(columns, [times, ...values.splice(0, frontier.length)]),
  );
  return new Table([...newest([], [ids, times]), ...ofGroups].map((column, i) => [String(i), column]));
}

/** The top of the plan, over the rows that `newestOf` gave for all ids. */
function acrossNewest(query: Query, groups: readonly NewestGroup[], rows: Table): Table {
  const { plan, id, time, maxAge } = query;
  const { ranks, distinct } = ranksOf(flatten(rows.column(id.name)));
  const byId = groupRows(ranks, distinct.values.length).rows;
  const carried = [...rows.columns.values()].slice(2).map((of) => ({ type: of.type, chunk: take(flatten(of), byId) }));
  const codec = new Codec();
  const known = groups.map((group) => {
    const [{ chunk: stored }, ...frontier] = carried.splice(0, 1 + group.frontier.length);
    const times = Array.from(timesOf(time.type, stored), (own, row) => (isMissing(stored, row) ? undefined : own));
    const oldest = oldestAllowed(time, times.reduce(later, undefined), maxAge);
    return { group, times, oldest, values: frontier.map(({ type, chunk }) => codec.encode(type, chunk)) };
  });
  return latestTable(seriesOf(panelOf(query, new Table([...rows.columns].slice(0, 2)))), plan, known, codec);
}

/** The stages of `latest`: those of the history beneath it, the last keeping a row for each id, and one over those rows. */
export function latestStages(query: Query): Stage[] {
  const { plan, id, time } = query;
  const keys = [id.name, time.name];
  const groups = splitAtNewest(plan, keys);
  const frontier = groups.flatMap((group) => group.frontier);
  // Which row is the newest depends on the columns themselves, so they travel all the way.
  const counted = new Set(groups.flatMap(({ columns }) => columns));
  const columns = nodesBeneath(frontier).filter((node) => node.kind === 'column' && counted.has(node.name));
  const legs = legsOf([...frontier, ...columns], keys);
  const { reads } = legs[legs.length - 1];
  const newest = groups.flatMap((group) => [time, ...fieldsOf(query, group.frontier).slice(2)]);
  return [
    ...leadingStages(query, legs),
    { by: 'id', reads: fieldsOf(query, reads), run: (rows) => newestOf(query, groups, reads, rows) },
    {
      by: 'all',
      reads: [id, time, ...newest.map(({ type }, i) => ({ name: `\0${i}`, type }))],
      run: async (rows) => acrossNewest(query, groups, rows),
    },
  ];
}
