import { type DataType, isTemporal, typeName, type Value } from '../data/data-type.js';
import type { TypedCall } from './column-bodies.js';
import { type Declaration, isSetting, type Parameter, signatureOf, wantedBy } from './declaration.js';
import { FormulaError } from './formula-error.js';
import { printValue, textOf } from './print.js';
import type { Span, SyntaxNode } from './syntax.js';

/** How a caller sees an argument. The planner and a DataFrame's binder each have their own way. */
export interface ArgumentReader {
  typeOf(argument: SyntaxNode, parameter: Parameter): DataType;
  /** Undefined if it is not a constant. */
  constantOf(argument: SyntaxNode): Value | undefined;
}

function choiceOf({ choices, numbered, default: usual }: Parameter & { kind: 'choice' }, value: Value): string {
  const word = numbered && typeof value === 'number' ? choices[value] : String(value).toLowerCase();
  return numbered && word === 'default' ? String(usual) : word;
}

function takesValue(parameter: Parameter, value: Value): boolean {
  if (value === null && parameter.default === null) return true;
  switch (parameter.kind) {
    case 'choice':
      return parameter.choices.includes(choiceOf(parameter, value));
    case 'integer':
    case 'number': {
      if (typeof value === 'string') return parameter.orDuration === true && /[a-z]/i.test(value);
      const isInRange = typeof value === 'number' && value >= parameter.min && value <= parameter.max;
      return isInRange && (parameter.kind === 'number' || Number.isInteger(value));
    }
    case 'string':
    case 'boolean':
      return typeof value === parameter.kind;
    default:
      return parameter.kind === 'value';
  }
}

function takesType({ kind }: Parameter, type: DataType): boolean {
  if (type.kind === 'string') return kind !== 'series' && kind !== 'time';
  if (isTemporal(type)) return kind !== 'series' && kind !== 'text';
  return kind !== 'text' && kind !== 'time' && kind !== 'time or text';
}

/** A constant argument, once its parameter has accepted it. `value` is undefined if the argument is no constant. */
export function checkConstant(
  declaration: Declaration,
  parameter: Parameter,
  value: Value | undefined,
  span: Span | undefined,
): Value {
  if (value !== undefined && takesValue(parameter, value)) {
    return parameter.kind === 'choice' ? choiceOf(parameter, value) : value;
  }
  const given = value === undefined ? 'something that varies from row to row' : printValue(value);
  const problem = `${parameter.name} must be ${wantedBy(parameter)}, not ${given}, in ${signatureOf(declaration)}.`;
  throw new FormulaError('BAD_ARGUMENT', problem, span);
}

/** Checks the matched arguments of a function that works on typed columns. */
export function checkTypedCall(
  declaration: Declaration,
  values: readonly SyntaxNode[],
  reader: ArgumentReader,
  span: Span | undefined,
): TypedCall {
  const { name, parameters } = declaration;
  const refuse = (problem: string): never => {
    throw new FormulaError('BAD_ARGUMENT', `${name} ${problem}`, span);
  };
  const types: DataType[] = [];
  const constants: Record<string, unknown> = {};
  for (const [index, argument] of values.entries()) {
    const declared = parameters[Math.min(index, parameters.length - 1)];
    const varies = declared.mayVary && reader.constantOf(argument) === undefined;
    const parameter: Parameter = varies ? { name: declared.name, kind: 'series' } : declared;
    if (parameter.kind === 'list') {
      const items = argument.kind === 'list' ? argument.items.map(reader.constantOf) : [undefined];
      constants[parameter.name] = items.includes(undefined) ? refuse('needs a list of constants.') : items;
    } else if (isSetting(parameter)) {
      constants[parameter.name] = checkConstant(declaration, parameter, reader.constantOf(argument), argument.span);
    } else {
      const type = reader.typeOf(argument, parameter);
      if (!takesType(parameter, type)) {
        const problem = `${name} needs ${wantedBy(parameter)}, but ${textOf(argument)} is ${typeName(type)}.`;
        throw new FormulaError('TYPE_MISMATCH', problem, argument.span);
      }
      types.push(type);
    }
  }
  return { types, constants, subject: values.length > 0 ? textOf(values[0]) : name, refuse };
}
