import { nearestName } from '../errors/suggest.js';
import { outputOf } from './composition.js';
import { type Declaration, GAPS_OPTION, RESET_OPTION, signatureOf } from './declaration.js';
import { FormulaError } from './formula-error.js';
import { ourParameterFor } from './other-names.js';
import type { CallNode, SyntaxNode } from './syntax.js';

/** A call's arguments, matched with a function's parameters. */
export interface Arguments {
  /** One for each parameter, with defaults filled in, and then any further ones of a variadic function. */
  readonly values: readonly SyntaxNode[];
  /** The items of the list of ids that restricts the call. */
  readonly ids?: readonly SyntaxNode[];
  /** The options of a time-series call, if they are given. */
  readonly gaps?: SyntaxNode;
  readonly reset?: SyntaxNode;
  /** The output that the call names, if it names one. */
  readonly output?: string;
}

const MAY_RUN_ALONG_TIME = ['series', 'script', 'recurrence', 'formula'];

/** Matches arguments by position and by name. Their types and ranges are the planner's business. */
export function matchArguments(declaration: Declaration, call: CallNode): Arguments {
  const { name, parameters, variadic } = declaration;
  const refuse = (problem: string, node: SyntaxNode): never => {
    throw new FormulaError('BAD_ARGUMENT', `${problem} It is called as ${signatureOf(declaration)}.`, node.span);
  };
  const values: SyntaxNode[] = [...call.args];
  const last = values.at(-1);
  const mayBeIds = declaration.category && !parameters.slice(values.length - 1).some(({ kind }) => kind === 'list');
  const ids = last?.kind === 'list' && mayBeIds ? last.items : undefined;
  if (ids) values.pop();

  const positions = parameters.filter(({ namedOnly }) => !namedOnly).length;
  if (values.length > positions && !variadic) {
    refuse(`${name} takes at most ${positions} argument${positions === 1 ? '' : 's'} by position.`, values[positions]);
  }
  const further = values.splice(positions);
  const names = parameters.map((parameter) => parameter.name);
  const options = MAY_RUN_ALONG_TIME.includes(declaration.body.kind) ? [GAPS_OPTION.name, RESET_OPTION.name] : [];
  const given: Record<string, SyntaxNode> = {};
  for (const [key, value] of call.named) {
    const index = names.findIndex((known) => known.toLowerCase() === key.toLowerCase());
    if (index < 0 && options.includes(key.toLowerCase())) {
      if (given[key.toLowerCase()]) refuse(`${name} is given ${key} twice.`, value);
      given[key.toLowerCase()] = value;
      continue;
    }
    if (index < 0) {
      const nearest = ourParameterFor(key, names) ?? nearestName(key, [...names, ...options]);
      const remedy = nearest ? `Did you mean ${nearest}?` : 'To compare, write ==.';
      refuse(`${name} has no parameter ${key}. ${remedy}`, value);
    }
    if (values[index]) refuse(`${name} is given ${parameters[index].name} twice.`, value);
    values[index] = value;
  }
  for (const [index, parameter] of parameters.entries()) {
    if (values[index]) continue;
    if (parameter.default === undefined) refuse(`${name} needs a value for ${parameter.name}.`, call);
    values[index] = { kind: 'literal', value: parameter.default ?? null, span: call.span };
  }
  return { values: [...values, ...further], ids, ...given, output: outputOf(declaration, call) };
}
