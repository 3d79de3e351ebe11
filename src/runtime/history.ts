import { ByteColumn, MISSING_BYTE } from '../data/byte-column.js';
import { Column } from '../data/column.js';
import { isHeapLarge } from '../data/column-buffers.js';
import { Table } from '../data/table.js';
import { unite } from '../plan/id-sets.js';
import { asBytes, type IdSet, needsWholeSeries, nodesBeneath, type Plan, type PlanNode } from '../plan/node.js';
import { Codec } from './codec.js';
import { withExactIntegers } from './exact.js';
import { execute } from './execute.js';
import { keyColumns } from './key-columns.js';
import { type IdPartition, lengthsOf, type Panel, type StoredTime, startsOf, total } from './panel/panel.js';
import { checkListedIds, countEarly, membership, storedBound, type TimeInput, upTo, withIds } from './panel/select.js';
import type { Context, RowSelection } from './request.js';
import type { Runner, RunOptions } from './runner.js';

/** Allocators reuse memory for arrays of this many doubles. One of several times as many gets fresh pages, which are slow. */
const CHUNK_ROWS = 1 << 20;

/** Which rows `history` returns. */
export interface HistoryRange extends RunOptions {
  /** The first time to return. Earlier rows still feed the results. */
  readonly from?: TimeInput;
  /** The last time to return. */
  readonly to?: TimeInput;
}

/** The part of a panel that can affect a plan's results up to a time. */
export function relevantRows(panel: Panel, plan: Plan, last: StoredTime | undefined): Panel {
  checkListedIds(panel, plan);
  const listed = withIds(panel, plan.universe);
  const looksAhead = nodesBeneath(plan.outputs.map(({ node }) => node)).some(needsWholeSeries);
  return last === undefined || looksAhead ? listed : upTo(listed, last);
}

function select(
  idPartition: IdPartition,
  ids: IdSet,
  first: StoredTime | undefined,
  last: StoredTime | undefined,
): RowSelection {
  const early = (test: (time: StoredTime) => boolean): Int32Array =>
    lengthsOf({
      ...idPartition,
      parts: idPartition.parts.map((part) => ({ ...part, counts: countEarly(part, test) })),
    });
  const skips = first === undefined ? undefined : early((time) => time < first);
  const ends = last === undefined ? lengthsOf(idPartition) : early((time) => time <= last);
  if (!skips && !ids) return { counts: ends };
  const members = membership(idPartition, ids);
  return { skips, counts: ends.map((end, series) => members[series] * Math.max(0, end - (skips?.[series] ?? 0))) };
}

/** Each id partition's selection cut into the same number of runs of CHUNK_ROWS rows, of which the last may be short or empty. */
function inChunks(rows: readonly RowSelection[]): (readonly RowSelection[])[] {
  const longest = Math.max(0, ...rows.map(({ counts }) => total(counts)));
  if (longest <= 3 * CHUNK_ROWS) return [rows];
  return Array.from({ length: Math.ceil(longest / CHUNK_ROWS) }, (_, chunk) =>
    rows.map(({ skips, counts }) => {
      const starts = startsOf(counts);
      const before = (row: number): Int32Array =>
        counts.map((count, i) => Math.max(0, Math.min(row - starts[i], count)));
      const [low, high] = [before(chunk * CHUNK_ROWS), before((chunk + 1) * CHUNK_ROWS)];
      return { skips: low.map((skip, i) => skip + (skips?.[i] ?? 0)), counts: high.map((end, i) => end - low[i]) };
    }),
  );
}

/** Writes `missing` over the rows of the series that are not among `ids`. */
function blankOthers(
  values: Float64Array,
  idPartition: IdPartition,
  { counts }: RowSelection,
  ids: IdSet,
  missing: number,
): void {
  const members = membership(idPartition, ids);
  for (const [series, start] of startsOf(counts).entries()) {
    if (!members[series]) values.fill(missing, start, start + counts[series]);
  }
}

/** A plan's results for each row of a panel, by id and then time. */
export async function history(whole: Panel, plan: Plan, runner: Runner, options: HistoryRange): Promise<Table> {
  const { from, to, ...run } = options;
  const first = from === undefined ? undefined : storedBound(whole.time, 'from', from, 'first');
  const last = to === undefined ? undefined : storedBound(whole.time, 'to', to, 'last');
  const panel = relevantRows(whole, plan, last);
  const shown = shownIds(plan);
  const rows = panel.idPartitions.map((idPartition) => select(idPartition, shown, first, last));
  return historyOf(panel, plan, rows, { ...run, runner, codec: new Codec(), isStored: true });
}

/** The distinct nodes that `historyOf` asks for. */
export function historyNodes({ outputs }: Plan): PlanNode[] {
  return [...new Set(outputs.map(({ node }) => asBytes(node)?.node ?? node))];
}

/** The ids whose rows a plan's result has. */
export function shownIds({ outputs }: Plan): IdSet {
  return unite(outputs.map(({ ids }) => ids));
}

/** A plan's results for a selection of each id partition's rows. */
export async function historyOf(
  panel: Panel,
  plan: Plan,
  rows: readonly RowSelection[],
  context: Context,
): Promise<Table> {
  const { codec } = context;
  const chunks = inChunks(rows);
  const inSharedMemory = isHeapLarge();
  const requests = plan.outputs.flatMap(({ node }) => {
    const bytes = asBytes(node);
    return chunks.map((rows) => ({ node: bytes?.node ?? node, rows, packed: bytes !== undefined, inSharedMemory }));
  });
  const { values } = await execute(panel, requests, context);

  const results = plan.outputs.map(({ name, node, ids }) => {
    const bytes = asBytes(node);
    const byChunk = values.splice(0, chunks.length);
    const pieces = panel.idPartitions.flatMap((idPartition, index) =>
      byChunk.map(({ [index]: piece }, chunk) => {
        if (ids) blankOthers(piece, idPartition, chunks[chunk][index], ids, bytes ? MISSING_BYTE : Number.NaN);
        return piece;
      }),
    );
    if (bytes) return [name, new ByteColumn(node.type, pieces as unknown as Uint8Array[], bytes.scale)] as const;
    return [name, new Column(node.type, codec.decode(node.type, pieces))] as const;
  });
  return withExactIntegers(new Table([...keyColumns(panel, rows), ...results]), plan);
}
