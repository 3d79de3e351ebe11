import { lookbackOf } from './lookback.js';
import { nodesBeneath, type Plan, type PlanNode } from './node.js';
import { cutStages, isSource } from './stages.js';

/** A plan in words: its stages, the parts that are shared, and the history that each result needs. */
export function explain(plan: Plan): string {
  const roots = plan.outputs.map(({ node }) => node);
  const computed = nodesBeneath(roots).filter((node) => node.inputs.length > 0);
  const numbers = new Map(computed.map((node, i) => [node, `$${i + 1}`]));
  const nameOf = (node: PlanNode): string => numbers.get(node) ?? node.label;
  const uses = new Map<PlanNode, number>();
  for (const node of [...roots, ...computed.flatMap(({ inputs }) => inputs)]) uses.set(node, (uses.get(node) ?? 0) + 1);

  const lines = cutStages(roots).flatMap(({ by, reads, nodes }, index) => [
    `Stage ${index + 1}, by ${by}${reads.length > 0 ? `, reads ${reads.map(nameOf).join(', ')}` : ''}`,
    ...nodes
      .filter((node) => numbers.has(node) && !isSource(node) && !reads.includes(node))
      .map((node) => {
        const inputs = node.inputs.map(nameOf);
        const shared = (uses.get(node) ?? 0) > 1 ? `  (shared, ${uses.get(node)} uses)` : '';
        return `  ${nameOf(node)} = ${node.label.replaceAll('#', () => inputs.shift() ?? '')}${shared}`;
      }),
  ]);
  for (const { name, node, ids } of plan.outputs) {
    const { warmUp, lookback } = lookbackOf(node);
    const reach = lookback === Infinity ? 'all earlier rows' : `${lookback} rows`;
    lines.push(`${name} = ${nameOf(node)}: warm-up ${warmUp} rows, lookback ${reach}${ids ? `, ${ids.size} ids` : ''}`);
  }
  return lines.join('\n');
}
