import { BOOLEAN, type DataType, FLOAT } from '../data/data-type.js';
import type { ColumnBody } from '../expr/column-bodies.js';
import { type Body, type Declaration, isSetting, type Settings } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import { PRECEDENCE } from '../expr/operators.js';
import { type Argument, isNull } from './check.js';
import type { Graph } from './graph.js';
import { applyMask, maskedNode } from './masks.js';
import type { IdSet, PlanNode } from './node.js';

/** A call whose arguments have been planned and checked. */
export interface CheckedCall {
  readonly declaration: Declaration;
  readonly args: readonly Argument[];
  readonly settings: Settings;
  /** The type of its `cell` arguments. */
  readonly cellType: DataType;
  readonly ids: IdSet;
  /** The rows that `gaps = 'skip'` leaves, on this call or one that it is a part of. */
  readonly mask?: PlanNode;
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
  body: Exclude<Body, { kind: 'formula' | 'recurrence' } | ColumnBody>,
  call: CheckedCall,
): PlanNode {
  const { declaration, args, settings, ids, mask } = call;
  const type = declaration.result === 'cell' ? call.cellType : declaration.result === 'boolean' ? BOOLEAN : FLOAT;
  const label = labelOf(declaration, args.slice(0, declaration.parameters.length));
  // A key such as `by` is only compared for equality, which must not round it.
  const inputs = args
    .filter(({ parameter }) => !isSetting(parameter))
    .map(({ parameter, node }) => (parameter.kind === 'any' && graph.exact.get(node)?.text) || node);
  switch (body.kind) {
    case 'row': {
      const operands = args.map(({ node }) => node);
      if (!declaration.variadic) return graph.node(body, type, operands, label);
      return operands.reduce((a, b) => graph.node(body, type, [a, b], label));
    }
    case 'series':
      return maskedNode(graph, { operation: { kind: 'series', ...body.call(settings) }, type, inputs, label }, mask);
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
      return maskedNode(graph, { operation, type, inputs, label }, mask);
    }
    case 'cross': {
      const [x, by, where] = inputs;
      let value = applyMask(graph, graph.where(x, where), mask);
      if (ids) value = graph.where(value, graph.node({ kind: 'members', ids: [...ids] }, BOOLEAN, [], 'listed'));
      const operation = { kind: 'cross', ...body.call(settings) } as const;
      if (isNull(by)) return graph.node(operation, type, [value], label);
      return graph.node(operation, type, [value, by], `${label} by #`);
    }
  }
}
