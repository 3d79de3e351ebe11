import { checkArity } from '../errors/arity.js';
import type { GroupKernel, RowKernel } from '../generated/bindings.js';
import type { ColumnBody } from './column-bodies.js';
import { printValue } from './print.js';
import type { SyntaxNode } from './syntax.js';
import type { GapPolicy, RollingWindow } from './window-spec.js';

/** A value that is fixed for a whole query. */
export type Constant = number | string | boolean | null;

/** One argument of a function. It may be left out if it has a default. */
export type Parameter = {
  readonly name: string;
  readonly default?: Constant;
  /** It cannot be given by position. */
  readonly namedOnly?: boolean;
  /** In place of its constant, it also takes a number in each row. */
  readonly mayVary?: boolean;
} & (
  | /** A number or boolean in each row. */ { readonly kind: 'series' }
  | /** A cell of any type in each row. All of a call's `cell` arguments must agree in type. */ {
      readonly kind: 'cell';
    }
  | /** Cells of these types in each row. */ { readonly kind: 'text' | 'time' | 'time or text' }
  | /** Whatever the function's body accepts. */ { readonly kind: 'any' }
  | /** A list in brackets, which is then not a list of ids. */ { readonly kind: 'list' }
  | /** A constant: text, true or false, or any value. */ { readonly kind: 'string' | 'boolean' | 'value' }
  | /** With `orDuration` it also takes a length of time, such as `'30d'`. */ {
      readonly kind: 'integer' | 'number';
      readonly min: number;
      readonly max: number;
      readonly orDuration?: boolean;
    }
  | /** If it is `numbered`, a choice may also be given as its position from 0, and 'default' means the default. */ {
      readonly kind: 'choice';
      readonly choices: readonly string[];
      readonly numbered?: boolean;
    }
);

/**
 * A call's constant arguments, by name. A choice is its position among the choices, and null is NaN.
 * A length of time is NaN too, and its nanoseconds are under `duration`.
 */
export type Settings = Readonly<Record<string, number>>;

/** A kernel of assembly/kernels with its numeric arguments. */
export interface KernelCall {
  readonly kernel: GroupKernel;
  readonly args?: readonly number[];
  /** Its cost for a row, in additions, if that is far above the usual. It decides when workers are worth their while. */
  readonly weight?: number;
  /** Its results are whole numbers from 0 to 254, so they can pass between stages as bytes. */
  readonly small?: boolean;
}

/** A kernel that runs along each id's rows. */
export interface SeriesCall extends KernelCall {
  /** How many rows at the start have no result. */
  readonly warmUp: number;
  /** How many earlier rows can move a result by more than 1e-14 of their size. Infinity if all of them. */
  readonly lookback: number;
  readonly gaps: GapPolicy;
  /** For a shift or a window kernel, the rows that make one result. */
  readonly window?: RollingWindow;
  /** How many doubles of state it keeps for each series, apart from its window's values. */
  readonly state?: number;
  /** After so many rows its state is most likely the same whatever it started from: see assembly/drivers/stretches.ts. */
  readonly burnIn?: number;
  /** It reads later rows, and so needs each series whole and cannot be resumed. */
  readonly looksAhead?: boolean;
  /** Which of a recurrence's states it gives. Calls that differ only in this run once. */
  readonly result?: number;
  /** How many series it wants side by side. */
  readonly lanes?: number;
}

/** A kernel that runs across the ids of each time. */
export interface CrossCall extends KernelCall {
  /** With `keep` it sees the rows that have a gap, and gives them results. */
  readonly gaps?: 'keep';
  /** It gives one value for each group, so `byTime` can use it: a statistic, a count, or the value of one id. */
  readonly reduces?: 'statistic' | 'count' | 'id';
}

/** A user's function over one whole series. It gets each input without gaps, and gives a result for each row. */
export type Script = (...args: never[]) => ArrayLike<number | boolean | null | undefined>;

/** A user's function from DataFrames and constants to a DataFrame. */
export type Transform = (...args: never[]) => object;

/** How a function is computed. */
export type Body =
  | {
      readonly kind: 'row';
      readonly kernel: RowKernel;
      readonly weight?: KernelCall['weight'];
      /** Where the result starts, if not at the latest start of its inputs. */
      readonly starts?: 'earliest' | 'at once';
      /** If the kernel orders its operands, the function that does so for text, whose codes have no order. */
      readonly forText?: string;
      /** It also takes two times, which it sees as milliseconds. */
      readonly ofTimes?: boolean;
    }
  | { readonly kind: 'series'; readonly call: (settings: Settings) => SeriesCall }
  | /** It has `by` and `where`. If it is given a `weight`, that is its last input, and the setting `weighted` is 1. The setting `arity` counts its inputs. */ {
      readonly kind: 'cross';
      readonly call: (settings: Settings) => CrossCall;
    }
  | {
      readonly kind: 'formula';
      readonly formula: string | SyntaxNode;
      /** Formulas that it can use by name, as they can each other. Each of a function's `outputs` is one of them. */
      readonly terms?: Readonly<Record<string, string>>;
    }
  | /** Its first argument, a constant, picks one of the others, from 0. Only that one is planned. */ {
      readonly kind: 'switch';
    }
  | /** Comparisons that are fused into one kernel: see src/plan/decision.ts. */ { readonly kind: 'decision' }
  | /** RECUR and PREV, which src/plan/recurrence plans. */ { readonly kind: 'recurrence' }
  | { readonly kind: 'previous' }
  | /** A function of DataFrames, for their `transform`. */ { readonly kind: 'transform'; readonly run: Transform }
  | { readonly kind: 'script'; readonly run: Script }
  | ColumnBody;

/** Everything that the library knows about a function. */
export interface Declaration {
  readonly name: string;
  /** The heading that it is listed under. One without is an operator or a private part of another function. */
  readonly category?: string;
  readonly description: string;
  /** Other names and abbreviations that a search should find it by. */
  readonly keywords?: string;
  readonly example?: string;
  readonly parameters: readonly Parameter[];
  /** It takes any number of further arguments, like its last positional one. A row kernel takes them two at a time from the left. */
  readonly variadic?: boolean;
  /** The type of its result, if not a number. `cell` is that of the `cell` arguments, and a `sum` of bigints is one. */
  readonly result?: 'boolean' | 'string' | 'time' | 'cell' | 'sum';
  /** The names of its results, if it has several. A call that names none gives the first. */
  readonly outputs?: readonly string[];
  /** On arrays too the call gives the first of its `outputs`, which has all of them as fields. */
  readonly givesFirst?: boolean;
  readonly body: Body;
}

/** The option that every time-series call takes, unless its function has a parameter of that name. */
export const GAPS_OPTION: Parameter = {
  name: 'gaps',
  kind: 'choice',
  choices: ['keep', 'skip'],
  default: 'keep',
  namedOnly: true,
};

/** The other such option: a key in each row. The series starts afresh whenever it changes. */
export const RESET_OPTION: Parameter = { name: 'reset', kind: 'any', default: null, namedOnly: true };

/** The parameter of an argument, where the further arguments of a variadic function follow all the others. */
export function parameterAt({ parameters }: Pick<Declaration, 'parameters'>, index: number): Parameter {
  return parameters[index] ?? parameters.findLast(({ namedOnly }) => !namedOnly);
}

/** Whether a parameter takes one constant, and not a value in each row. */
export function isSetting({ kind }: Parameter): boolean {
  return ['integer', 'number', 'choice', 'string', 'boolean', 'value'].includes(kind);
}

const WANTED = {
  series: 'a number',
  cell: 'a column, a formula or a constant',
  any: 'a column, a formula or a constant',
  text: 'text',
  time: 'a time',
  'time or text': 'a time or text',
  list: 'a list in brackets',
  string: 'text in quotes',
  boolean: 'true or false',
  value: 'a constant',
};

/** What a parameter takes, in words. */
export function wantedBy(parameter: Parameter): string {
  if (parameter.kind === 'choice') {
    const words = parameter.choices.map(printValue);
    return parameter.numbered ? `${words.join(', ')}, or its number from 0` : words.join(' or ');
  }
  if (parameter.kind !== 'integer' && parameter.kind !== 'number') return WANTED[parameter.kind];
  const { kind, min, max } = parameter;
  const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : '';
  return `a ${kind === 'integer' ? 'whole ' : ''}number${range}${parameter.orDuration ? ", or a length of time such as '30d'" : ''}`;
}

/** A function that any formula can call. The others need a DataFrame's groups or windows. */
export type FormulaFunction = Omit<Declaration, 'body'> & {
  readonly body: Exclude<Body, { kind: 'aggregate' | 'window' }>;
};

/** Whether a formula's text can name a function. */
export function isFormulaFunction(declaration: Declaration): declaration is FormulaFunction {
  return declaration.body.kind !== 'aggregate' && declaration.body.kind !== 'window';
}

/** How a function is called: `RSI(x, n = 14, start = 'mean')`. */
export function signatureOf({ name, parameters, variadic }: Declaration): string {
  checkArity('signatureOf', arguments, 1);
  const parts = parameters.map((p) => (p.default === undefined ? p.name : `${p.name} = ${printValue(p.default)}`));
  if (variadic) parts.splice(parameters.filter(({ namedOnly }) => !namedOnly).length, 0, '…');
  return `${name}(${parts.join(', ')})`;
}
