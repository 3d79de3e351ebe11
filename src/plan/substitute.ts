import { nodesBeneath, type Plan, type PlanNode, rootsOf } from './node.js';

/** The name of the column that holds a node's values, once they have been computed elsewhere. No user's column has it. */
export function heldName({ id }: PlanNode): string {
  return `\0${id}`;
}

/** A node that reads another's values from a column. */
function readFrom(name: string, { id, type, label, frames }: PlanNode): PlanNode {
  return { kind: 'column', name, id, type, label, frames, inputs: [] };
}

/** The same `roots`, with the nodes that `replacements` has replaced, and nothing beneath those kept. */
export function substituted(roots: readonly PlanNode[], replacements: ReadonlyMap<PlanNode, PlanNode>): PlanNode[] {
  const done = new Map(replacements);
  for (const node of nodesBeneath(roots, (other) => replacements.has(other))) {
    if (replacements.has(node)) continue;
    done.set(node, { ...node, inputs: node.inputs.map((input) => done.get(input) as PlanNode) });
  }
  return roots.map((root) => done.get(root) as PlanNode);
}

/** The same for a plan's outputs. */
export function planWith(plan: Plan, replacements: ReadonlyMap<PlanNode, PlanNode>): Plan {
  const nodes = substituted(rootsOf(plan), replacements);
  return { ...plan, outputs: plan.outputs.map((output, i) => ({ ...output, node: nodes[i] })) };
}

/** The same plan with each node passed through `rewrite`, after its inputs. */
export function rewritten(plan: Plan, rewrite: (node: PlanNode) => PlanNode): Plan {
  const done = new Map<PlanNode, PlanNode>();
  for (const node of nodesBeneath(rootsOf(plan))) {
    done.set(node, rewrite({ ...node, inputs: node.inputs.map((input) => done.get(input) as PlanNode) }));
  }
  return planWith(plan, done);
}

/** Replacements that read each of some nodes from the column that holds it. */
export function heldColumns(nodes: readonly PlanNode[], nameOf = heldName): Map<PlanNode, PlanNode> {
  return new Map(nodes.map((node) => [node, readFrom(nameOf(node), node)]));
}

/** A plan for the values of some nodes, for all ids, each under the name that holds it. */
export function planOfNodes(nodes: readonly PlanNode[], nameOf = heldName): Plan {
  return { outputs: nodes.map((node) => ({ name: nameOf(node), node })), universe: undefined, listed: new Map() };
}
