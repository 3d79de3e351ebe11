// TA-Lib's functions, and how each is called here. The check and the benchmark both go by this.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DataFrame, Engine } from '../../dist/index.js';
import { temporaryFolder } from '../support/temporary-folder.js';

/** Runs oracle.py, with the interpreter that PYTHON names. */
const runOracle = (...args) =>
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

/** TA-Lib's answers, by call, set of bars and output. */
export function answersTo(calls, series) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'request.json'), JSON.stringify({ series, calls }));
  runOracle(folder);
  const answers = new Float64Array(new Uint8Array(readFileSync(join(folder, 'answers.f64'))).buffer);
  rmSync(folder, { recursive: true });
  let taken = 0;
  return calls.map(({ outputs }) =>
    series.map(({ close }) => outputs.map(() => answers.subarray(taken, (taken += close.length)))),
  );
}

/** An engine that has each set of bars as an id, and counts its rows in the column `row`. */
export async function engineOver(series) {
  const engine = new Engine({ threads: 1 });
  const columns = Object.keys(series[0]).map((name) => [name, series.flatMap((bars) => bars[name])]);
  const id = series.flatMap(({ close }, index) => close.map(() => index));
  const row = series.flatMap(({ close }) => [...close.keys()]);
  await engine.frames.bind('bars', DataFrame.from({ id, row, ...Object.fromEntries(columns) }), {
    id: 'id',
    time: 'row',
  });
  return engine;
}
