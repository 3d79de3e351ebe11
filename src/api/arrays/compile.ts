import { type DataType, FLOAT } from '../../data/data-type.js';
import type { Declaration } from '../../expr/declaration.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { FunctionTable } from '../../expr/function-table.js';
import type { SyntaxNode } from '../../expr/syntax.js';
import { expand } from '../../plan/expand.js';
import { isRowTime, nodesBeneath, rootsOf } from '../../plan/node.js';
import { compile } from '../../plan/program.js';
import type { Runnable } from '../../runtime/program/tile.js';

/** Stands for an argument that has a value for each row. */
export const COLUMN: unique symbol = Symbol('column');

/** One function with its constant arguments, ready to run over a single series. */
export interface Compiled {
  readonly program: Runnable;
  /** For each of the program's loads, the position of its argument. */
  readonly reads: readonly number[];
  /** For each of a function's several outputs, its name and its store. Two that are the same share one. */
  readonly fields?: readonly (readonly [name: string, store: number])[];
  readonly stores: number;
}

/** Plans a call whose arguments, one for each parameter, are constants, COLUMN, or undefined for the default. */
export function compileCall(
  functions: FunctionTable,
  { name, parameters, variadic, outputs }: Declaration,
  args: readonly unknown[],
): Compiled {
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
  const calls = (outputs ?? [undefined]).map((output) => [name, { ...call, output }] as const);
  const roots = rootsOf(expand(calls, { functions, columns }));
  const writes = [...new Set(roots)];
  const nodes = nodesBeneath(writes);
  if (nodes.some(({ type }) => type.kind === 'string')) {
    throw new FormulaError('TYPE_MISMATCH', `${name} takes only numbers here, not text.`);
  }
  if (nodes.some((input) => input.kind === 'column' && isRowTime(input.name))) {
    throw new FormulaError('BAD_ARGUMENT', `Arrays have no times, so ${name} takes a number of rows here.`);
  }
  const loaded = nodes.filter((input) => input.kind === 'column');
  return {
    program: compile(loaded, writes) as Runnable,
    reads: loaded.map((input) => Number(input.name)),
    fields: outputs?.map((output, i) => [output, writes.indexOf(roots[i])]),
    stores: writes.length,
  };
}
