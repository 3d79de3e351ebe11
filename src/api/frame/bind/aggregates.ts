import { FLOAT } from '../../../data/data-type.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import type { Aggregate } from '../../../ops/aggregate/aggregate.js';
import { type Call, frameName } from './call.js';

const NUMERIC = ['sum', 'avg', 'variance', 'stddev', 'variancePop', 'stddevPop', 'median', 'percentile'] as const;
const PAIRED = ['covariance', 'corr'] as const;
/** Those whose result is one of the cells. */
const CHOOSING = ['min', 'max', 'first', 'last'] as const;
const NAMES = [...NUMERIC, ...PAIRED, ...CHOOSING, 'count', 'countDistinct'] as const;

const isAmong = (names: readonly string[], name = ''): boolean => names.includes(name);

/** Whether a node is a call of an aggregate. */
export function isAggregate(node: SyntaxNode): boolean {
  return isAmong(NAMES, frameName(node));
}

/** Checks a call of an aggregate. */
export function bindAggregate(call: Call): Aggregate {
  const name = call.name as Aggregate['name'];
  if (isAmong(PAIRED, name)) return { name, type: FLOAT, inputs: [0, 1].map((index) => call.input(index, 'a number')) };
  const input =
    name === 'count' && call.node.args.length === 0
      ? call.binder.bind({ kind: 'literal', value: 1 })
      : call.input(0, isAmong(NUMERIC, name) ? 'a number' : undefined);
  const setting = call.constant(1);
  if (name === 'percentile' && !(typeof setting === 'number' && setting >= 0 && setting <= 1)) {
    call.refuse('BAD_ARGUMENT', `needs a fraction from 0 to 1, not ${setting}.`);
  }
  const keepsType = isAmong(CHOOSING, name) || (name === 'sum' && input.type.kind === 'bigint');
  return { name, type: keepsType ? input.type : FLOAT, inputs: [input], setting };
}
