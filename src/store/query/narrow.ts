import { Column } from '../../data/column.js';
import { FLOAT } from '../../data/data-type.js';
import { isAlongTime, type Plan, type Step, stepsOf } from '../../plan/node.js';
import { execute } from '../../runtime/execute.js';
import { type HistoryOptions, relevantRows } from '../../runtime/history.js';
import { type Block, lengthsOf, type Panel, type Part, rowsOf, type StoredTime } from '../../runtime/panel/panel.js';
import { countEarly, storedBound, upTo } from '../../runtime/panel/select.js';
import type { Runner } from '../../runtime/runner.js';
import { codecFor } from '../../runtime/sources.js';
import { mergeParts } from '../rows/gather.js';

/** The rows of a range are copied, which pays if it has at most this share of them. */
const MOST_SHARE = 1 / 8;

/** A block's rows from a time on, without a copy, and for each series how many came before. */
function since({ ids, parts }: Block, first: StoredTime): Block & { skips: Int32Array } {
  const early = parts.map((part) => ({ ...part, counts: countEarly(part, (time) => time < first) }));
  const late = parts.map(({ segment, starts, counts }, i): Part => {
    const skips = early[i].counts;
    return { segment, starts: starts.map((row, s) => row + skips[s]), counts: counts.map((all, s) => all - skips[s]) };
  });
  return { ids, parts: late, skips: lengthsOf({ ids, parts: early }) };
}

/** The same plan, whose `top` reads each step that goes along time from a column. */
function reading(plan: Plan, top: readonly Step[], nameOf: (step: Step) => string): Plan {
  const twins = new Map<Step, Step>();
  for (const step of top) {
    const { id, type, label } = step;
    if (isAlongTime(step)) twins.set(step, { kind: 'column', name: nameOf(step), inputs: [], id, type, label });
    else twins.set(step, { ...step, inputs: step.inputs.map((input) => twins.get(input) as Step) });
  }
  return { ...plan, outputs: plan.outputs.map((output) => ({ ...output, step: twins.get(output.step) as Step })) };
}

/**
 * A panel and a plan with the same history in a short range. Only what goes along time needs the earlier rows, so that
 * is run now and becomes columns, and the cross-sections above it are left with the range alone.
 */
export async function narrowed(
  whole: Panel,
  plan: Plan,
  runner: Runner,
  { from, to, ...run }: HistoryOptions,
): Promise<[Panel, Plan]> {
  const top = stepsOf(
    plan.outputs.map(({ step }) => step),
    isAlongTime,
  );
  const along = top.filter(isAlongTime);
  const gains = along.length === 0 || top.some(({ kind }) => kind === 'cross');
  if (from === undefined || !gains || along.some(({ type }) => type.kind === 'string')) return [whole, plan];
  const first = storedBound(whole.time, 'from', from, 'first');
  const last = to === undefined ? Infinity : storedBound(whole.time, 'to', to, 'last');
  const panel = relevantRows(whole, plan, last);
  const range = upTo(panel, last).blocks.map((block) => since(block, first));
  if (rowsOf({ ...panel, blocks: range }) > MOST_SHARE * rowsOf(panel)) return [whole, plan];

  const rows = range.map((block) => ({ skips: block.skips, counts: lengthsOf(block) }));
  const requests = along.map((step) => ({ step, rows }));
  const { values } = await execute(panel, requests, { ...run, runner, codec: codecFor(panel, along) });
  const nameOf = ({ id }: Step): string => `\0${id}`;
  const fields = panel.fields.filter(({ name }) => top.some((step) => step.kind === 'column' && step.name === name));
  const blocks = range.map(({ ids, parts }, block): Block => {
    const part = mergeParts({ ...panel, fields }, parts);
    const added = along.map((step, i) => [nameOf(step), new Column(FLOAT, [{ values: values[i][block] }])] as const);
    return {
      ids,
      parts: [{ ...part, segment: { ...part.segment, columns: new Map([...part.segment.columns, ...added]) } }],
    };
  });
  const all = [...fields, ...along.map((step) => ({ name: nameOf(step), type: FLOAT }))];
  return [{ ...panel, fields: all, blocks }, reading(plan, top, nameOf)];
}
