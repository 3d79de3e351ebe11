import { uninitialized } from '../../data/buffers.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { type Declaration, GAPS_OPTION, isSetting, parameterAt } from '../../expr/declaration.js';
import { FunctionTable } from '../../expr/function-table.js';
import { runColumns } from '../../runtime/program/columns.js';
import { requireBinary } from '../../wasm/load.js';
import { COLUMN, type Compiled, compileCall } from './compile.js';
import { toDoubles } from './doubles.js';
import { checkOut, withoutOverlap } from './out.js';
import { Stream } from './stream.js';

/** How many different sets of constant arguments each function keeps a plan for. */
const KEPT_PLANS = 16;

/** Keys of groups as numbers, so that they may be text, dates, or integers too long for a double. */
function codesOf(keys: ArrayLike<unknown>): Float64Array {
  const codes = new Map<unknown, number>();
  return Float64Array.from(keys, (cell) => {
    const key = cell instanceof Date ? cell.getTime() : cell;
    if (key === null || key === undefined || Number.isNaN(key)) return Number.NaN;
    if (!codes.has(key)) codes.set(key, codes.size);
    return codes.get(key) as number;
  });
}

/** Moves a last argument such as `{ by, where }` to the positions of its parameters. Gives its `out`, if it may have one. */
function spreadOptions({ name, parameters, variadic }: Declaration, args: unknown[], takesOut: boolean): unknown {
  const last = args.at(-1);
  const hasOptions = typeof last === 'object' && last !== null && !('length' in last);
  if (hasOptions) args.pop();
  const positions = Math.min(args.length, parameters.filter(({ namedOnly }) => !namedOnly).length);
  if (variadic) for (const [i, further] of args.splice(positions).entries()) args[parameters.length + i] = further;
  const extra = parameters.find((p, i) => p.namedOnly && isSetting(p) && args[i] !== undefined);
  if (extra) {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      `${name} has too many arguments. Options go last, in an object: { ${extra.name}: … }.`,
    );
  }
  if (!hasOptions) return undefined;
  const names = parameters.slice(variadic ? positions : args.length).map((parameter) => parameter.name);
  checkOptions(name, last, takesOut ? [...names, 'out'] : names);
  const { out, ...named } = last as Record<string, unknown>;
  for (const [key, value] of Object.entries(named)) {
    args[parameters.findIndex((parameter) => parameter.name === key)] = value;
  }
  return out;
}

/** The first of a function's outputs, with all of them as fields that comparisons and copies of the array leave out. */
function withFields(outputs: Record<string, Float64Array>): Float64Array {
  const fields = Object.entries(outputs).map(([name, value]) => [name, { value }] as const);
  return Object.defineProperties(fields[0][1].value, Object.fromEntries(fields));
}

function callsOf(functions: FunctionTable, name: string, binary: string) {
  requireBinary(binary);
  const declared = functions.require(name);
  const declaration = declared.variadic ? declared : { ...declared, parameters: [...declared.parameters, GAPS_OPTION] };
  const { parameters } = declaration;
  const plans: { shape: unknown[]; compiled: Compiled }[] = [];

  const call = (...args: unknown[]): unknown => {
    const out = spreadOptions(declaration, args, !declaration.outputs);
    const shape: unknown[] = [];
    let rows = -1;
    for (let index = 0; index < args.length; index++) {
      const [arg, parameter] = [args[index], parameterAt(declaration, index)];
      const isArray = typeof arg === 'object' && arg !== null && 'length' in arg;
      shape.push(isArray && !isSetting(parameter) ? COLUMN : arg);
      if (shape[index] !== COLUMN) continue;
      const cells = arg as ArrayLike<unknown>;
      const areKeys = parameter.kind === 'any' && (Array.isArray(cells) || typeof cells[0] === 'bigint');
      const { length } = (args[index] = areKeys ? codesOf(cells) : toDoubles(name, parameter.name, cells));
      if (rows >= 0 && length !== rows) {
        const problem = `The arrays of ${name} must be equally long, but ${parameter.name} has ${length} values, not ${rows}.`;
        throw new QuantframeError('BAD_ARGUMENT', problem);
      }
      rows = length;
    }
    if (rows < 0 && declaration.body.kind !== 'row') {
      throw new QuantframeError('BAD_ARGUMENT', `${name} needs an array for ${parameters[0].name}.`);
    }
    const same = (other: unknown[]): boolean =>
      other.length === shape.length && other.every((arg, i) => arg === shape[i]);
    let compiled = plans.find((plan) => same(plan.shape))?.compiled;
    if (!compiled) {
      compiled = compileCall(functions, declaration, shape);
      if (plans.unshift({ shape, compiled }) > KEPT_PLANS) plans.pop();
    }
    const length = rows < 0 ? 1 : rows;
    const writes: Float64Array[] = out === undefined ? [] : [checkOut(name, out, length)];
    while (writes.length < compiled.stores) writes.push(new Float64Array(uninitialized(8 * length)));
    const reads = compiled.reads.map((position) => args[position] as Float64Array);
    runColumns(compiled.program, { reads: out ? withoutOverlap(reads, writes[0]) : reads, writes }, [length]);
    if (!compiled.fields) return writes[0];
    const result = Object.fromEntries(compiled.fields.map(([name, store]) => [name, writes[store]]));
    return declaration.givesFirst ? withFields(result) : result;
  };
  const stream = (...settings: unknown[]): Stream<never> => {
    const args = [...parameters.filter((parameter) => !isSetting(parameter)).map(() => COLUMN), ...settings];
    spreadOptions(declaration, args, false);
    const streamed = declaration.givesFirst ? { ...declaration, outputs: undefined } : declaration;
    return new Stream(declaration, compileCall(functions, streamed, args));
  };
  return { call, stream };
}

/**
 * A built-in function as a synchronous call on arrays. src/generated/arrays.ts gives each its precise type, and the
 * declarations and the binary that it needs, so that a bundle carries no others. They are made when it is first called.
 */
export function arrayFunction<Signature>(
  name: string,
  needs: readonly (() => readonly Declaration[])[],
  binary: string,
): Signature {
  let calls: ReturnType<typeof callsOf> | undefined;
  const ready = () => (calls ??= callsOf(new FunctionTable(needs.flatMap((declare) => declare())), name, binary));
  const stream = (...settings: unknown[]) => ready().stream(...settings);
  return Object.assign((...args: unknown[]) => ready().call(...args), { stream }) as Signature;
}
