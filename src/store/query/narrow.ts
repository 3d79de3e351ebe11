import { Column } from '../../data/column.js';
import { FLOAT } from '../../data/data-type.js';
import { isAlongTime, nodesBeneath, type Plan } from '../../plan/node.js';
import { heldColumns, heldName, planWith } from '../../plan/substitute.js';
import { Codec } from '../../runtime/codec.js';
import { execute } from '../../runtime/execute.js';
import { type HistoryRange, relevantRows } from '../../runtime/history.js';
import {
  type IdPartition,
  lengthsOf,
  type Panel,
  type Part,
  rowsOf,
  type StoredTime,
} from '../../runtime/panel/panel.js';
import { countEarly, storedBound, upTo } from '../../runtime/panel/select.js';
import type { Runner } from '../../runtime/runner.js';
import { mergeParts } from '../rows/gather.js';

/** The rows of a range are copied, which pays if it has at most this share of them. */
const MOST_SHARE = 1 / 8;

/** An id partition's rows from a time on, without a copy, and for each series how many came before. */
export function since({ ids, parts }: IdPartition, first: StoredTime): IdPartition & { skips: Int32Array } {
  const early = parts.map((part) => ({ ...part, counts: countEarly(part, (time) => time < first) }));
  const late = parts.map(({ segment, starts, counts }, i): Part => {
    const skips = early[i].counts;
    return { segment, starts: starts.map((row, s) => row + skips[s]), counts: counts.map((all, s) => all - skips[s]) };
  });
  return { ids, parts: late, skips: lengthsOf({ ids, parts: early }) };
}

/**
 * A panel and a plan with the same history in a short range. Only what goes along time needs the earlier rows, so that
 * is run now and becomes columns, and the cross-sections above it are left with the range alone.
 */
export async function narrowed(
  whole: Panel,
  plan: Plan,
  runner: Runner,
  { from, to, ...run }: HistoryRange,
): Promise<[Panel, Plan]> {
  if (from === undefined) return [whole, plan];
  const top = nodesBeneath(
    plan.outputs.map(({ node }) => node),
    isAlongTime,
  );
  const along = top.filter(isAlongTime);
  const gains = along.length === 0 || top.some(({ kind }) => kind === 'cross');
  if (!gains || along.some(({ type }) => type.kind === 'string')) return [whole, plan];
  const first = storedBound(whole.time, 'from', from, 'first');
  const last = to === undefined ? Infinity : storedBound(whole.time, 'to', to, 'last');
  const panel = relevantRows(whole, plan, last);
  const range = upTo(panel, last).idPartitions.map((idPartition) => since(idPartition, first));
  if (rowsOf({ ...panel, idPartitions: range }) > MOST_SHARE * rowsOf(panel)) return [whole, plan];

  const rows = range.map((idPartition) => ({ skips: idPartition.skips, counts: lengthsOf(idPartition) }));
  const requests = along.map((node) => ({ node, rows }));
  const { values } = await execute(panel, requests, { ...run, runner, codec: new Codec() });
  const fields = panel.fields.filter(({ name }) => top.some((node) => node.kind === 'column' && node.name === name));
  const idPartitions = range.map(({ ids, parts }, idPartition): IdPartition => {
    const part = mergeParts({ ...panel, fields }, parts);
    const added = along.map(
      (node, i) => [heldName(node), new Column(FLOAT, [{ values: values[i][idPartition] }])] as const,
    );
    return {
      ids,
      parts: [{ ...part, segment: { ...part.segment, columns: new Map([...part.segment.columns, ...added]) } }],
    };
  });
  const all = [...fields, ...along.map((node) => ({ name: heldName(node), type: FLOAT }))];
  return [{ ...panel, fields: all, idPartitions }, planWith(plan, heldColumns(along))];
}
