import { type DataType, FLOAT, isTemporal, TIMESTAMP } from '../data/data-type.js';
import { NS_PER_MS, parseIsoTime } from '../data/time/time.js';
import { type Declaration, type Parameter, signatureOf } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import type { Node } from '../expr/syntax.js';
import type { Graph } from './graph.js';
import type { Step } from './node.js';

/** An argument as it was written and as it was planned. */
export interface Argument {
  readonly parameter: Parameter;
  readonly node: Node;
  readonly step: Step;
}

/** Whether a step is the constant `null`, which fits any type. */
export function isNull(step: Step): boolean {
  return step.kind === 'constant' && Number.isNaN(step.value);
}

function sortOf(type: DataType): string {
  return type.kind === 'string' ? 'text' : isTemporal(type) ? 'a time' : 'a number';
}

/** Refuses text or a time where a number is needed. */
export function checkNumeric({ name }: Declaration, { node, step }: Argument): void {
  if (sortOf(step.type) === 'a number') return;
  const hint = step.kind === 'constant' ? ' A column is written without quotes, or in backticks.' : '';
  const problem = `${name.replace('unary', '')} needs a number here, but this is ${sortOf(step.type)}.${hint}`;
  throw new FormulaError('TYPE_MISMATCH', problem, node.span);
}

/** The value of a constant argument, once it is known to be in range. */
export function checkSetting(declaration: Declaration, { parameter, node, step }: Argument): number {
  const value = step.kind === 'constant' ? step.value : undefined;
  let wanted = '';
  if (parameter.kind === 'choice') {
    const index = parameter.choices.indexOf(String(value).toLowerCase());
    if (index >= 0) return index;
    wanted = parameter.choices.map((word) => `'${word}'`).join(' or ');
  } else if (parameter.kind === 'integer' || parameter.kind === 'number') {
    const { kind, min, max } = parameter;
    const number = step.type.kind === 'float' && typeof value === 'number' ? value : Number.NaN;
    if (number >= min && number <= max && (kind === 'number' || Number.isInteger(number))) return number;
    const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : '';
    wanted = `a ${kind === 'integer' ? 'whole ' : ''}number${range}`;
  }
  const given = value === undefined ? 'something that varies from row to row' : isNull(step) ? 'null' : step.label;
  const problem = `${parameter.name} must be ${wanted}, not ${given}, in ${signatureOf(declaration)}.`;
  throw new FormulaError('BAD_ARGUMENT', problem, node.span);
}

/** The one type of a call's `cell` arguments, and their steps. Text beside a time is read as a time. */
export function unifyCells(graph: Graph, { name }: Declaration, cells: readonly Argument[]): [DataType, Step[]] {
  const nothing = cells.find(({ node }) => node.kind === 'literal' && node.value === null && node.span);
  if (nothing && (name === '==' || name === '!=')) {
    throw new FormulaError(
      'BAD_ARGUMENT',
      'A comparison with null is always missing. Use ISNULL(x).',
      nothing.node.span,
    );
  }
  const withTimes = cells.some(({ step }) => isTemporal(step.type));
  const steps = cells.map(({ node, step }) => {
    if (!withTimes || step.kind !== 'constant' || typeof step.value !== 'string') return step;
    const time = parseIsoTime(step.value);
    if (time) return graph.constant(Number(time.nanoseconds / NS_PER_MS), time.dateOnly ? { kind: 'date' } : TIMESTAMP);
    throw new FormulaError('TYPE_MISMATCH', `${step.label} is not a time. Write one as '2024-03-11'.`, node.span);
  });
  const [first = FLOAT, ...others] = steps.filter((step) => !isNull(step)).map(({ type }) => type);
  const odd = steps.findIndex((step) => !isNull(step) && sortOf(step.type) !== sortOf(first));
  if (odd >= 0) {
    const problem = `${name} cannot mix ${sortOf(first)} with ${sortOf(steps[odd].type)}.`;
    throw new FormulaError('TYPE_MISMATCH', problem, cells[odd].node.span);
  }
  return [others.every(({ kind }) => kind === first.kind) ? first : withTimes ? TIMESTAMP : FLOAT, steps];
}
