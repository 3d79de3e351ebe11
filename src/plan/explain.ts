import { lookbackOf } from './lookback.js';
import { nodesBeneath, type Plan, type PlanNode } from './node.js';
import { cutStages, isSource } from './stages.js';

/** Text that is equal for two lists of nodes exactly if they compute the same, under one set of functions. */
export function fingerprintOf(roots: readonly PlanNode[]): string {
  const nodes = nodesBeneath(roots);
  const positions = new Map(nodes.map((node, position) => [node, position]));
  const flat = nodes.map((node) => ({
    ...node,
    id: undefined,
    inputs: node.inputs.map((input) => positions.get(input)),
  }));
  const exact = (_: string, value: unknown): unknown =>
    typeof value === 'number' || typeof value === 'bigint' ? `${value}` : value;
  return JSON.stringify([flat, roots.map((root) => positions.get(root))], exact);
}

/** A plan in words: its stages, the parts that are shared, and the history that each result needs. `joined` names the columns that joins add. */
export function explain(plan: Plan, joined: ReadonlyMap<string, string> = new Map()): string {
  const roots = plan.outputs.map(({ node }) => node);
  const computed = nodesBeneath(roots).filter((node) => node.inputs.length > 0);
  const numbers = new Map(computed.map((node, i) => [node, `$${i + 1}`]));
  const nameOf = (node: PlanNode): string =>
    numbers.get(node) ?? ((node.kind === 'column' && joined.get(node.name)) || node.label);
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
  if (plan.byTime) {
    const aggregates = new Map(plan.outputs.map(({ name, node }) => [name, `aggregate ${nameOf(node)}`]));
    return [
      ...lines,
      'Then along the times of each group:',
      explain(plan.byTime.plan, aggregates).replace(/^/gm, '  '),
    ].join('\n');
  }
  for (const { name, node, ids } of plan.outputs) {
    const { warmUp, lookback } = lookbackOf(node);
    const reach = lookback === Infinity ? 'all earlier rows' : `${lookback} rows`;
    lines.push(`${name} = ${nameOf(node)}: warm-up ${warmUp} rows, lookback ${reach}${ids ? `, ${ids.size} ids` : ''}`);
  }
  return lines.join('\n');
}
