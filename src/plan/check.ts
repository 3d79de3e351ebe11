import { type DataType, FLOAT, isTemporal, TIMESTAMP, type Value } from '../data/data-type.js';
import { parseDuration } from '../data/time/duration.js';
import { parseInstant } from '../data/time/parse-time.js';
import { NS_PER_MS } from '../data/time/time.js';
import { type Declaration, isSetting, type Parameter, type Settings } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import type { SyntaxNode } from '../expr/syntax.js';
import { checkConstant } from '../expr/typed-call.js';
import type { Graph } from './graph.js';
import type { PlanNode } from './node.js';

/** An argument as it was written and as it was planned. */
export interface Argument {
  readonly parameter: Parameter;
  readonly syntax: SyntaxNode;
  readonly node: PlanNode;
  /** If it is a list for `by`, the nodes of all its items. */
  readonly keys?: readonly PlanNode[];
}

/** Whether a node is the constant `null`, which fits any type. */
export function isNull(node: PlanNode): boolean {
  return node.kind === 'constant' && Number.isNaN(node.value);
}

function sortOf(type: DataType): string {
  return type.kind === 'string' ? 'text' : isTemporal(type) ? 'a time' : 'a number';
}

/** Refuses text or a time where a number is needed. */
export function checkNumeric({ name }: Declaration, { syntax, node }: Argument): void {
  if (sortOf(node.type) === 'a number') return;
  const hint = node.kind === 'constant' ? ' A column is written without quotes, or in backticks.' : '';
  const problem = `${name.replace('unary', '')} needs a number here, but this is ${sortOf(node.type)}.${hint}`;
  throw new FormulaError('TYPE_MISMATCH', problem, syntax.span);
}

/** The value of a constant node, or undefined for any other. */
export function constantIn(node: PlanNode): Value | undefined {
  if (node.kind !== 'constant') return undefined;
  if (isNull(node)) return null;
  return node.type.kind === 'boolean' ? node.value === 1 : isTemporal(node.type) ? new Date(node.value) : node.value;
}

/** Refuses the `series` arguments that are no numbers, unless they are times and the function takes those. */
export function checkNumbers(declaration: Declaration, args: readonly Argument[]): void {
  const { body } = declaration;
  if (body.kind === 'row' && body.ofTimes && args.every(({ node }) => isTemporal(node.type))) return;
  for (const arg of args) if (arg.parameter.kind === 'series') checkNumeric(declaration, arg);
}

/** The nanoseconds of a window that is given as a length of time. */
function durationOf({ parameter, syntax, node }: Argument): number | undefined {
  const text = constantIn(node);
  if (parameter.kind !== 'integer' || typeof text !== 'string') return undefined;
  const { nanoseconds, months } = parseDuration(text);
  if (months === 0 && nanoseconds >= Math.min(parameter.min, 1)) return nanoseconds;
  const problem = `${parameter.name} must be a fixed, positive length of time, such as '30d' or '5m', not ${node.label}.`;
  throw new FormulaError('BAD_ARGUMENT', problem, syntax.span);
}

/** The constant arguments of a call, as its declaration's body takes them. */
export function settingsOf(declaration: Declaration, args: readonly Argument[]): Settings {
  const settings: Record<string, number> = {};
  for (const arg of args.filter(({ parameter }) => isSetting(parameter))) {
    settings[arg.parameter.name] = checkSetting(declaration, arg);
    const duration = durationOf(arg);
    if (duration !== undefined) settings.duration = duration;
  }
  return settings;
}

/** A constant argument as a kernel takes it, once it is known to be in range. */
export function checkSetting(declaration: Declaration, { parameter, syntax, node }: Argument): number {
  const value = checkConstant(declaration, parameter, constantIn(node), syntax.span);
  return parameter.kind === 'choice' ? parameter.choices.indexOf(value as string) : Number(value ?? Number.NaN);
}

/** The one type of a call's `cell` arguments, and their nodes. Text beside a time is read as a time. */
export function unifyCells(graph: Graph, { name }: Declaration, cells: readonly Argument[]): [DataType, PlanNode[]] {
  const nothing = cells.find(({ syntax }) => syntax.kind === 'literal' && syntax.value === null && syntax.span);
  if (nothing && (name === '==' || name === '!=')) {
    throw new FormulaError(
      'BAD_ARGUMENT',
      'A comparison with null is always missing. Use ISNULL(x).',
      nothing.syntax.span,
    );
  }
  const withTimes = cells.some(({ node }) => isTemporal(node.type));
  const nodes = cells.map(({ syntax, node }) => {
    if (!withTimes || node.kind !== 'constant' || typeof node.value !== 'string') return node;
    const time = parseInstant(node.value);
    if (time) return graph.constant(Number(time.nanoseconds / NS_PER_MS), time.dateOnly ? { kind: 'date' } : TIMESTAMP);
    throw new FormulaError('TYPE_MISMATCH', `${node.label} is not a time. Write one as '2024-03-11'.`, syntax.span);
  });
  const [first = FLOAT, ...others] = nodes.filter((node) => !isNull(node)).map(({ type }) => type);
  const odd = nodes.findIndex((node) => !isNull(node) && sortOf(node.type) !== sortOf(first));
  if (odd >= 0) {
    const problem = `${name} cannot mix ${sortOf(first)} with ${sortOf(nodes[odd].type)}.`;
    throw new FormulaError('TYPE_MISMATCH', problem, cells[odd].syntax.span);
  }
  return [others.every(({ kind }) => kind === first.kind) ? first : withTimes ? TIMESTAMP : FLOAT, nodes];
}
