// `gaps = 'skip'` runs a call over only the rows on which its inputs are present. Those rows are given by a mask: a node
// that has a gap on all the others. Each time-series node within the call takes the mask as its last input.
import { BOOLEAN, type DataType } from '../data/data-type.js';
import { type Declaration, GAPS_OPTION } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { SyntaxNode } from '../expr/syntax.js';
import { isTimeSeries } from '../expr/time-series.js';
import { checkSetting } from './check.js';
import type { Graph } from './graph.js';
import type { Operation, PlanNode } from './node.js';

/** Whether a call's option `gaps`, as it was written and planned, is `'skip'`. */
export function skipsGaps(
  declaration: Declaration,
  syntax: SyntaxNode,
  node: PlanNode,
  functions: FunctionTable,
): boolean {
  if (!isTimeSeries(declaration, functions)) {
    const problem = `Only a time-series function takes gaps, and ${declaration.name} reads no other rows of an id.`;
    throw new FormulaError('BAD_ARGUMENT', problem, syntax.span);
  }
  return checkSetting(declaration, { parameter: GAPS_OPTION, syntax, node }) === 1;
}

/** `node`, but missing on the rows that a mask leaves out. */
export function applyMask(graph: Graph, node: PlanNode, mask: PlanNode | undefined): PlanNode {
  if (!mask) return node;
  return graph.where(node, graph.node({ kind: 'row', kernel: 'isNumber' }, BOOLEAN, [mask], 'ISFINITE(#)'));
}

/** The mask of the rows on which all of `inputs` are present, among those of an `outer` mask. */
export function maskOf(graph: Graph, inputs: readonly PlanNode[], outer: PlanNode | undefined): PlanNode | undefined {
  const [first, ...others] = new Set([...(outer ? [outer] : []), ...inputs.filter(({ kind }) => kind !== 'constant')]);
  return others.reduce((mask, other) => applyMask(graph, mask, other), first);
}

/** The node of a time-series operation, over the rows of a mask if there is one. */
export function maskedNode(
  graph: Graph,
  { operation, type, inputs, label }: { operation: SeriesOperation; type: DataType; inputs: PlanNode[]; label: string },
  mask: PlanNode | undefined,
): PlanNode {
  if (!mask) return graph.node(operation, type, inputs, label);
  return graph.node({ ...operation, masked: true }, type, [...inputs, mask], `${label} skipping the gaps of #`);
}

type SeriesOperation = Extract<Operation, { kind: 'series' | 'script' }>;
