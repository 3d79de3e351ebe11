import { ByteColumn, MISSING_BYTE } from '../column/byte-column.js';
import { allocate, type Chunk } from '../column/chunk.js';
import { Column } from '../column/column.js';
import { Table } from '../column/table.js';
import { take } from '../column/take.js';
import { unite } from '../plan/id-sets.js';
import { type IdSet, isSmall, needsWholeSeries, type Plan, stepsOf } from '../plan/step.js';
import { withExactIntegers } from './exact.js';
import { execute } from './execute.js';
import { type Block, lengthsOf, type Panel, type StoredTime, startsOf, total } from './panel/panel.js';
import { checkListedIds, countEarly, membership, storedBound, type TimeInput, upTo, withIds } from './panel/select.js';
import type { Selection } from './request.js';
import type { Runner, RunOptions } from './runner.js';
import { codecFor } from './sources.js';

/** The options of `history`. */
export interface HistoryOptions extends RunOptions {
  /** The first time to return. Earlier rows still feed the results. */
  readonly from?: TimeInput;
  /** The last time to return. */
  readonly to?: TimeInput;
}

/** The part of a panel that can affect a plan's results up to a time. */
export function relevantRows(panel: Panel, plan: Plan, last: StoredTime | undefined): Panel {
  checkListedIds(panel, plan);
  const listed = withIds(panel, plan.universe);
  const looksAhead = stepsOf(plan.outputs.map(({ step }) => step)).some(needsWholeSeries);
  return last === undefined || looksAhead ? listed : upTo(listed, last);
}

function select(block: Block, ids: IdSet, first: StoredTime | undefined, last: StoredTime | undefined): Selection {
  const early = (test: (time: StoredTime) => boolean): Int32Array =>
    lengthsOf({ ...block, parts: block.parts.map((part) => ({ ...part, counts: countEarly(part, test) })) });
  const skips = first === undefined ? undefined : early((time) => time < first);
  const ends = last === undefined ? lengthsOf(block) : early((time) => time <= last);
  if (!skips && !ids) return { counts: ends };
  const members = membership(block, ids);
  return { skips, counts: ends.map((end, series) => members[series] * Math.max(0, end - (skips?.[series] ?? 0))) };
}

function idChunk(ids: Chunk, { counts }: Selection): Chunk {
  const series = new Int32Array(total(counts));
  for (const [i, start] of startsOf(counts).entries()) series.fill(i, start, start + counts[i]);
  return take(ids, series);
}

/** Gives a function that makes a block's times. It holds only the times, so a result does not keep its frame alive. */
function timeChunk({ type }: Panel['time'], block: Block, { skips, counts }: Selection): () => Chunk {
  const parts = block.parts.map(({ segment, ...runs }) => ({
    ...runs,
    ticks: segment.ticks,
    times: segment.calendar.values,
  }));
  return () => {
    const values = allocate(type, total(counts));
    for (let series = 0, next = 0; series < counts.length; series++) {
      let skip = skips?.[series] ?? 0;
      const stop = next + counts[series];
      for (const { ticks, times, starts, counts: lengths } of parts) {
        const end = starts[series] + lengths[series];
        for (let row = starts[series] + skip; row < end && next < stop; row++) values[next++] = times[ticks[row]];
        skip = Math.max(0, skip - lengths[series]);
      }
    }
    return { values };
  };
}

/** Makes the chunks of the id and time columns only if they are read, since many callers know them already. */
function lazyColumn(field: Panel['id'], makers: readonly (() => Chunk)[], length: number): Column {
  return new Column(field.type, () => makers.map((make) => make()), length);
}

/** A plan's results for each row of a panel, by id and then time. */
export async function history(whole: Panel, plan: Plan, runner: Runner, options: HistoryOptions): Promise<Table> {
  const { from, to, signal, onProgress } = options;
  const first = from === undefined ? undefined : storedBound(whole.time, 'from', from, 'first');
  const last = to === undefined ? undefined : storedBound(whole.time, 'to', to, 'last');
  const panel = relevantRows(whole, plan, last);
  const shown = unite(plan.outputs.map(({ ids }) => ids));
  const rows = panel.blocks.map((block) => select(block, shown, first, last));
  const codec = codecFor(
    panel,
    plan.outputs.map(({ step }) => step),
  );
  const requests = plan.outputs.map(({ step }) => ({ step, rows, packed: isSmall(step) }));
  const { values } = await execute(panel, requests, { runner, codec, signal, onProgress });

  const results = plan.outputs.map(({ name, step, ids }, output) => {
    const missing = isSmall(step) ? MISSING_BYTE : Number.NaN;
    for (const [index, block] of ids ? panel.blocks.entries() : []) {
      const [members, { counts }] = [membership(block, ids), rows[index]];
      for (const [series, start] of startsOf(counts).entries()) {
        if (!members[series]) values[output][index].fill(missing, start, start + counts[series]);
      }
    }
    if (isSmall(step)) return [name, new ByteColumn(step.type, values[output] as unknown as Uint8Array[])] as const;
    return [name, new Column(step.type, codec.decode(step.type, values[output]))] as const;
  });
  const length = total(rows.map(({ counts }) => total(counts)));
  const table = new Table([
    [
      'id',
      lazyColumn(
        panel.id,
        panel.blocks.map(({ ids }, i) => idChunk.bind(null, ids, rows[i])),
        length,
      ),
    ],
    [
      'time',
      lazyColumn(
        panel.time,
        panel.blocks.map((block, i) => timeChunk(panel.time, block, rows[i])),
        length,
      ),
    ],
    ...results,
  ]);
  return withExactIntegers(table, plan);
}
