import { BOOLEAN, type DataType, FLOAT } from '../data/data-type.js';
import type { ColumnBody } from '../expr/column-bodies.js';
import { type Body, type Declaration, isSetting, type Settings } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import { PRECEDENCE } from '../expr/operators.js';
import { type Argument, constantIn, isNull } from './check.js';
import { crossNode, jointKey, membersNode } from './cross.js';
import { timedNode } from './durations.js';
import type { Graph } from './graph.js';
import { applyMask, type SeriesScope, scopedNode } from './masks.js';
import type { IdSet, PlanNode } from './node.js';

/** A call whose arguments have been planned and checked. */
export interface CheckedCall extends SeriesScope {
  readonly declaration: Declaration;
  readonly args: readonly Argument[];
  readonly settings: Settings;
  /** The type of its `cell` arguments. */
  readonly cellType: DataType;
  readonly ids: IdSet;
}

function labelOf({ name }: Declaration, args: readonly Argument[]): string {
  if (PRECEDENCE.has(name)) return `# ${name} #`;
  const shown = args.filter(({ parameter, node }) => (isSetting(parameter) ? !isNull(node) : !parameter.namedOnly));
  const parts = shown.map(({ parameter, node }) => (isSetting(parameter) ? node.label : '#'));
  return `${name.replace('unary', '')}(${parts.join(', ')})`;
}

/** The node for a call of a function that is not composed of others. */
export function lower(
  graph: Graph,
  body: Exclude<Body, { kind: 'formula' | 'switch' | 'decision' | 'recurrence' } | ColumnBody>,
  call: CheckedCall,
): PlanNode {
  const { declaration, args, settings } = call;
  const type = declaration.result === 'cell' ? call.cellType : declaration.result === 'boolean' ? BOOLEAN : FLOAT;
  const label = labelOf(declaration, args.slice(0, declaration.parameters.length));
  // A key is only compared for equality, which must not round it.
  const inputs = args
    .filter(({ parameter }) => !isSetting(parameter))
    .map(({ parameter, node }) => (parameter.kind === 'any' && graph.exact.get(node)?.text) || node);
  switch (body.kind) {
    case 'row': {
      const operands = args.map(({ node }) => node);
      const [base, exponent] = operands;
      if (body.kernel === 'power' && constantIn(exponent) === 2) {
        return graph.node({ kind: 'row', kernel: 'times' }, type, [base, base], '# * #');
      }
      if (!declaration.variadic) return graph.node(body, type, operands, label);
      return operands.reduce((a, b) => graph.node(body, type, [a, b], label));
    }
    case 'series': {
      const own = body.call(settings);
      if (own.window?.duration !== undefined) return timedNode(graph, { call: own, type, inputs, label }, call);
      return scopedNode(graph, { operation: { kind: 'series', ...own }, type, inputs, label }, call);
    }
    case 'previous':
      return graph.node(
        { kind: 'previous', state: settings.state - 1, lag: settings.k },
        type,
        [],
        `PREV(${settings.k})`,
      );
    case 'transform':
      throw new FormulaError(
        'BAD_TRANSFORM',
        `${declaration.name} works on frames: call it in a DataFrame's transform.`,
      );
    case 'script': {
      const operation = { ...body, name: declaration.name, args: Object.values(settings) };
      return scopedNode(graph, { operation, type, inputs, label }, call);
    }
    case 'cross':
      return lowerCross(graph, body, call);
  }
}

/** A cross-section compares the rows that `where`, its mask and its list of ids leave, and whose weight is not negative. */
function lowerCross(graph: Graph, body: Body & { kind: 'cross' }, checked: CheckedCall): PlanNode {
  const { declaration, args, settings, ids, mask } = checked;
  const named = (name: string): Argument | undefined => args.find(({ parameter }) => parameter.name === name);
  const [by, where] = [named('by'), named('where')] as Argument[];
  const kept = (node: PlanNode): PlanNode => applyMask(graph, graph.where(node, where.node), mask);
  const [first, ...others] = args
    .filter(({ parameter }) => !isSetting(parameter) && !parameter.namedOnly)
    .map(({ node }) => node);
  const weight = named('weight')?.node;
  const isWeighted = weight !== undefined && !isNull(weight);
  if (isWeighted) {
    const counts = graph.node({ kind: 'row', kernel: 'atMost' }, BOOLEAN, [graph.constant(0), weight], '# <= #');
    others.push(graph.where(weight, counts));
  }
  const id = named('id');
  const members = id ? [String(constantIn(id.node))] : ids;
  const inputs = [members ? graph.where(kept(first), membersNode(graph, members)) : kept(first), ...others];

  const call = body.call({ ...settings, weighted: Number(isWeighted), arity: inputs.length });
  const label = `${labelOf(declaration, args)}${isWeighted ? ' weighted by #' : ''}`;
  const node = crossNode(graph, { call, inputs, label }, jointKey(graph, by.keys ?? [by.node], inputs));
  return call.gaps === 'keep' ? kept(node) : node;
}
