// `gaps = 'skip'` runs a call over only the rows on which its inputs are present. Those rows are given by a mask: a node
// that has a gap on all the others. Each time-series node within the call takes the mask after its inputs,
// and after that the keys of `reset`.
import { BOOLEAN, type DataType } from '../data/data-type.js';
import { type Declaration, GAPS_OPTION } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { SyntaxNode } from '../expr/syntax.js';
import { isTimeSeries } from '../expr/time-series.js';
import { checkSetting } from './check.js';
import type { Graph } from './graph.js';
import type { Operation, PlanNode } from './node.js';

/** What the options of a time-series call, and of the calls that it is a part of, do to its rows. */
export interface SeriesScope {
  /** The rows that `gaps = 'skip'` leaves. */
  readonly mask?: PlanNode;
  /** The keys of `reset`. */
  readonly resets?: readonly PlanNode[];
}

/** Refuses an option of time-series calls on any other. */
export function checkRunsAlongTime(
  declaration: Declaration,
  option: string,
  { span }: SyntaxNode,
  functions: FunctionTable,
): void {
  if (isTimeSeries(declaration, functions)) return;
  const problem = `Only a time-series function takes ${option}, and ${declaration.name} reads no other rows of an id.`;
  throw new FormulaError('BAD_ARGUMENT', problem, span);
}

/** Whether a call's option `gaps`, as it was written and planned, is `'skip'`. */
export function skipsGaps(declaration: Declaration, syntax: SyntaxNode, node: PlanNode): boolean {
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

/** The node of a time-series operation, within a scope. */
export function scopedNode(
  graph: Graph,
  { operation, type, inputs, label }: { operation: SeriesOperation; type: DataType; inputs: PlanNode[]; label: string },
  { mask, resets = [] }: SeriesScope,
): PlanNode {
  if (!mask && resets.length === 0) return graph.node(operation, type, inputs, label);
  const unnamed = inputs.length - (label.match(/#/g)?.length ?? 0);
  const full = `${label}${' at #'.repeat(Math.max(unnamed, 0))}${mask ? ' skipping the gaps of #' : ''}${' reset by #'.repeat(resets.length)}`;
  const scoped = { ...operation, masked: !!mask, resets: resets.length };
  return graph.node(scoped, type, [...inputs, ...(mask ? [mask] : []), ...resets], full);
}

type SeriesOperation = Extract<Operation, { kind: 'series' | 'script' }>;
