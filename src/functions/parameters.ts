import type { Body, Declaration, Parameter, SeriesCall, Settings } from '../expr/declaration.js';
import { FormulaError } from '../expr/formula-error.js';
import { MAX_WINDOW } from '../expr/limits.js';
import { type GroupKernel, LANES } from '../generated/bindings.js';

/** Parameters that take a number in each row. */
export function series(...names: string[]): Parameter[] {
  return names.map((name) => ({ name, kind: 'series' }));
}

/** Parameters that take a cell of one type, whichever it is, in each row. */
export function cells(...names: string[]): Parameter[] {
  return names.map((name) => ({ name, kind: 'cell' }));
}

/** A number of rows. */
export function period(name: string, fallback?: number, min = 1): Parameter {
  return { name, kind: 'integer', min, max: MAX_WINDOW, default: fallback };
}

/** A number of rows, or a length of time. */
export function span(name: string, fallback?: number, min = 1): Parameter {
  return { name, kind: 'integer', min, max: MAX_WINDOW, default: fallback, orDuration: true };
}

/** The greatest 32-bit integer. */
export const MAX_WHOLE: number = 2 ** 31 - 1;

/** A position or a count that is no window's length. */
export function whole(name: string, min: number = -MAX_WHOLE): Parameter {
  return { name, kind: 'integer', min, max: MAX_WHOLE };
}

/** With it, a function that chooses a row does not count those where the value is missing. */
export const IGNORE_NULLS: Parameter = { name: 'ignoreNulls', kind: 'boolean', default: false, namedOnly: true };

/** pandas' `min_periods`. Without it, a window needs all of its values. */
export const MIN_PERIODS: Parameter = { ...period('minPeriods', undefined, 0), default: null, namedOnly: true };

/** A constant within a range. */
export function bounded(name: string, min: number, max: number, fallback?: number): Parameter {
  return { name, kind: 'number', min, max, default: fallback };
}

/** One of a few words. The first is the default. */
export function choice(name: string, ...choices: string[]): Parameter {
  return { name, kind: 'choice', choices, default: choices[0] };
}

/** What every cross-section takes. */
export const GROUPING: readonly Parameter[] = [
  { name: 'by', kind: 'any', default: null, namedOnly: true },
  { name: 'where', kind: 'series', default: true, namedOnly: true },
];

/** TA-Lib's types of moving average, in the order of their numbers. */
const AVERAGE_TYPES = 'sma ema wma dema tema trima kama mama t3 hma disabled default zlema rma vidya alma';

/** A type of moving average, which `MA` takes. */
export function averageType(name: string, fallback = 'sma'): Parameter {
  return { name, kind: 'choice', choices: AVERAGE_TYPES.split(' '), numbered: true, default: fallback };
}

/** A function that is a formula over others, and over its named `terms`. */
export function composed(formula: string, terms?: Record<string, string>): Body {
  return { kind: 'formula', formula, terms };
}

/** A function with several outputs, each a formula that can name the others and the `terms`. */
export function several(
  outputs: Record<string, string>,
  terms?: Record<string, string>,
): Pick<Declaration, 'outputs' | 'body'> {
  const names = Object.keys(outputs);
  return { outputs: names, body: composed(names[0], { ...outputs, ...terms }) };
}

/** A function that is never listed: an operator, or a part of other functions. */
export function part(name: string, parameters: Parameter[], body: Body, result?: 'boolean'): Declaration {
  return { name, description: '', parameters, body, result };
}

/**
 * A kernel whose result comes from the last `n` rows, or from those of a `duration`. With `minPeriods`, it needs only so many values among them, but
 * at least the `fewest` for which it is defined.
 */
export function windowed(
  kernel: GroupKernel,
  { n, duration, minPeriods, fewest = 1 }: Settings,
  ...args: number[]
): SeriesCall {
  if (duration !== undefined) {
    const mustBeFull = !(minPeriods >= 0);
    const window = { rows: Infinity, duration, mustBeFull, minPeriods: Math.max(minPeriods || 0, fewest) };
    return { kernel, args, window, warmUp: 0, lookback: Infinity, gaps: 'omit', state: 1, weight: 20 };
  }
  if (minPeriods > n) {
    throw new FormulaError('BAD_ARGUMENT', `minPeriods is ${minPeriods}, but the window has only ${n} rows.`);
  }
  const window = { rows: n, minPeriods: minPeriods >= 0 ? Math.max(minPeriods, fewest) : n };
  const call = { kernel, args, window, warmUp: Math.max(0, window.minPeriods - 1), lookback: n - 1 };
  return window.minPeriods < n ? { ...call, gaps: 'omit', state: 1, weight: 16 } : { ...call, gaps: 'restart' };
}

/**
 * A kernel run by assembly/drivers/scan.ts, with `fields` of its own. It starts up over `lead` rows, and then forgets
 * all but `decay` of the past with each row.
 */
export function scanned(kernel: GroupKernel, { lead = 1, fields = 0, decay = 1 }, ...args: number[]): SeriesCall {
  const warmUp = lead - 1;
  const lookback = decay < 1 ? warmUp + Math.ceil(Math.log(1e-14) / Math.log(decay)) : Infinity;
  const burnIn = lookback < MAX_WINDOW ? Math.ceil(1.5 * lookback) + 16 : 0;
  return { kernel, args: [lead, ...args], gaps: 'skip', state: 2 + fields, lanes: LANES, warmUp, lookback, burnIn };
}
