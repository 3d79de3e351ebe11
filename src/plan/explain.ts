import { lookbackOf } from './lookback.js';
import { type Plan, type Step, stepsOf } from './node.js';
import { cutStages, isSource } from './stages.js';

/** A plan in words: its stages, the parts that are shared, and the history that each result needs. */
export function explain(plan: Plan): string {
  const roots = plan.outputs.map(({ step }) => step);
  const computed = stepsOf(roots).filter((step) => step.inputs.length > 0);
  const numbers = new Map(computed.map((step, i) => [step, `$${i + 1}`]));
  const nameOf = (step: Step): string => numbers.get(step) ?? step.label;
  const uses = new Map<Step, number>();
  for (const step of [...roots, ...computed.flatMap(({ inputs }) => inputs)]) uses.set(step, (uses.get(step) ?? 0) + 1);

  const lines = cutStages(roots).flatMap(({ by, reads, steps }, index) => [
    `Stage ${index + 1}, by ${by}${reads.length > 0 ? `, reads ${reads.map(nameOf).join(', ')}` : ''}`,
    ...steps
      .filter((step) => numbers.has(step) && !isSource(step) && !reads.includes(step))
      .map((step) => {
        const inputs = step.inputs.map(nameOf);
        const shared = (uses.get(step) ?? 0) > 1 ? `  (shared, ${uses.get(step)} uses)` : '';
        return `  ${nameOf(step)} = ${step.label.replaceAll('#', () => inputs.shift() ?? '')}${shared}`;
      }),
  ]);
  for (const { name, step, ids } of plan.outputs) {
    const { warmUp, lookback } = lookbackOf(step);
    const reach = lookback === Infinity ? 'all earlier rows' : `${lookback} rows`;
    lines.push(`${name} = ${nameOf(step)}: warm-up ${warmUp} rows, lookback ${reach}${ids ? `, ${ids.size} ids` : ''}`);
  }
  return lines.join('\n');
}
