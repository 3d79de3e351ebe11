import { type DataType, FLOAT } from '../../data/data-type.js';
import type { Declaration } from '../../expr/declaration.js';
import { FormulaError } from '../../expr/formula-error.js';
import { FunctionTable } from '../../expr/function-table.js';
import type { SyntaxNode } from '../../expr/syntax.js';
import { NUMERIC_FUNCTIONS } from '../../functions/numeric.js';
import { expand } from '../../plan/expand.js';
import { nodesBeneath } from '../../plan/node.js';
import { compile } from '../../plan/program.js';
import type { Runnable } from '../../runtime/program/tile.js';

/** The functions that have a form for arrays, and their parts. */
export const ARRAY_FUNCTIONS: FunctionTable = new FunctionTable(NUMERIC_FUNCTIONS);

/** Stands for an argument that has a value for each row. */
export const COLUMN: unique symbol = Symbol('column');

/** One function with its constant arguments, ready to run over a single series. */
export interface Compiled {
  readonly program: Runnable;
  /** For each of the program's loads, the position of its argument. */
  readonly reads: readonly number[];
}

/** Plans a call whose arguments, one for each parameter, are constants, COLUMN, or undefined for the default. */
export function compileCall({ name, parameters, variadic }: Declaration, args: readonly unknown[]): Compiled {
  const positional: SyntaxNode[] = [];
  const named: [string, SyntaxNode][] = [];
  for (const [index, arg] of args.entries()) {
    if (arg === undefined) continue;
    if (arg !== COLUMN && arg !== null && !['number', 'string', 'boolean'].includes(typeof arg)) {
      const which = parameters[index]?.name ?? `argument ${index + 1}`;
      throw new FormulaError('BAD_ARGUMENT', `${name} cannot take this ${typeof arg} for ${which}.`);
    }
    const syntax: SyntaxNode =
      arg === COLUMN ? { kind: 'name', name: `${index}` } : { kind: 'literal', value: arg as number };
    const isFurther = variadic && index >= parameters.length;
    if (isFurther || (positional.length === index && !parameters[index]?.namedOnly)) positional.push(syntax);
    else named.push([parameters[index]?.name ?? `${index + 1}`, syntax]);
  }
  const columns = new Map<string, DataType>(Array.from(args, (_, index) => [`${index}`, FLOAT]));
  const call: SyntaxNode = { kind: 'call', name, args: positional, named };
  const [{ node }] = expand([[name, call]], { functions: ARRAY_FUNCTIONS, columns }).outputs;
  const nodes = nodesBeneath([node]);
  if (nodes.some(({ type }) => type.kind === 'string')) {
    throw new FormulaError('TYPE_MISMATCH', `${name} takes only numbers here, not text.`);
  }
  const loaded = nodes.filter((input) => input.kind === 'column');
  return { program: compile(loaded, [node]) as Runnable, reads: loaded.map((input) => Number(input.name)) };
}
