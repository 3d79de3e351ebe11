// TA-Lib's functions, and how each is called here. The check and the benchmark both go by this.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Runs oracle.py, with the interpreter that PYTHON names. */
export const runOracle = (...args) =>
  execFileSync(process.env.PYTHON ?? 'python3', [join(import.meta.dirname, 'oracle.py'), ...args], {
    encoding: 'utf8',
  });

/** These take only small numbers, and get each bar's return in place of its close. */
const BOUNDED = ['ACOS', 'ASIN', 'COSH', 'SINH', 'TANH', 'EXP'];

/** Each function's name, inputs, parameters with their defaults, and outputs. */
export function catalogue() {
  return JSON.parse(runOracle()).map((entry) =>
    BOUNDED.includes(entry.name) ? { ...entry, inputs: ['move'] } : entry,
  );
}

/** Bars with the further inputs that some functions need. */
export function withAllInputs(bars) {
  const move = bars.close.map((close, row) => (close - bars.open[row]) / close);
  return { ...bars, move, periods: bars.volume.map((volume) => (volume % 70) / 2) };
}

/** The formula for each of a function's outputs. */
export function formulasOf({ name, inputs, outputs }, args = []) {
  const call = `${name}(${[...inputs, ...args].join(', ')})`;
  return outputs.length === 1 ? [call] : outputs.map((output) => `${call}.${output}`);
}
