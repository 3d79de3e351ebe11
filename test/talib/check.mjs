// node test/talib/check.mjs [FOLDER]: every function of the installed TA-Lib, on generated bars or on a folder's files.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { barsIn, GENERATED } from './bars.mjs';
import { answersTo, catalogue, engineOver, formulasOf, withAllInputs } from './catalogue.mjs';
import {
  EXCEPTIONS,
  isIllConditioned,
  isPattern,
  START_AVERAGES_SOONER,
  START_DIFFERENTLY,
  UNDEFINED_AT_REST,
  WITHOUT_DEFAULTS,
} from './differences.js';
import { TALIB_NAMES } from './names.js';
import './patterns.mjs';

const TOLERANCE = 1e-8;
/** The row by which different starts have been forgotten. */
const SETTLED = 1200;
const AVERAGE_TYPES = 16;
/** The types of average that are finite windows. */
const WINDOW_TYPES = [0, 2, 5, 9, 10, 11, 15];

const named = process.argv[2] ? barsIn(process.argv[2]) : GENERATED;
const [labels, series] = [Object.keys(named), Object.values(named).map(withAllInputs)];

const engine = await engineOver(series);

/** Other values for the parameters whose default is zero, or whose range is narrow. */
const OTHERS = { startvalue: [-500, 0.5], offsetonreverse: [0.01, 0.002], offset: [0.5, 1], vfactor: [0.3, 1] };
const isType = (key) => key.endsWith('matype');
const isPeriod = (key) => /period|bars|length/.test(key);

/** The defaults, smaller and larger settings, periods in the opposite order, and each type of average. */
function argumentsOf({ name, parameters }) {
  const changed = (change) => Object.entries(parameters).map(([key, value], i) => change(key, value, i) ?? value);
  const resized = (factor, variant) =>
    changed((key, value, i) => {
      if (isType(key)) return value;
      const rows = 2 * Math.ceil((factor * value) / 2) + (name === 'FRAMA' ? 2 : 3 - (i % 2));
      return isPeriod(key) ? rows : (OTHERS[key]?.[variant] ?? factor * value);
    });
  const lists = [Object.values(parameters), resized(0.5, 0), resized(1.5, 1)];
  if ('fastperiod' in parameters) {
    lists.push(changed((key) => ({ fastperiod: parameters.slowperiod, slowperiod: parameters.fastperiod })[key]));
  }
  for (let type = 0; type < AVERAGE_TYPES; type++) lists.push(changed((key) => (isType(key) ? type : undefined)));
  const distinct = new Map(lists.map((args) => [String(args), args]));
  return [...distinct.values()].filter((args) => !isIllConditioned(name, args));
}

const entries = catalogue();
const calls = entries
  .filter(({ name }) => !isPattern(name))
  .flatMap((entry) =>
    (entry.name in EXCEPTIONS ? [Object.values(entry.parameters)] : argumentsOf(entry)).map((args) => ({
      ...entry,
      args,
    })),
  );

for (const [index, answers] of answersTo(calls, series).entries()) calls[index].answers = answers;

function startsDifferently({ name, parameters, args }) {
  const remembers = Object.keys(parameters).some((key, i) => isType(key) && !WINDOW_TYPES.includes(args[i]));
  return START_DIFFERENTLY.includes(name) || (remembers && START_AVERAGES_SOONER.includes(name));
}

/** An error is measured against the larger of the value and the series' usual size, since oscillators cross zero. */
function assertAgrees(actual, expected, { from, isUndefinedAt, label }) {
  const sizes = expected.filter(Number.isFinite).map(Math.abs);
  const usual = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
  for (let row = from; row < expected.length; row++) {
    if (Number.isNaN(expected[row])) continue;
    if (Number.isNaN(actual[row]) && isUndefinedAt(row)) return;
    const error = Math.abs(actual[row] - expected[row]);
    if (error <= TOLERANCE * Math.max(Math.abs(expected[row]), usual)) continue;
    assert.fail(`${label}, row ${row}: ${actual[row]}, where TA-Lib has ${expected[row]}.`);
  }
}

function checkDeclaration({ name, parameters, outputs }) {
  const declaration = engine.functions.lookup(name);
  assert.ok(declaration, `${name} is neither declared nor listed in differences.js.`);
  assert.deepEqual(declaration.outputs, outputs.length > 1 ? outputs : undefined);
  if (WITHOUT_DEFAULTS.includes(name)) return;
  const settings = declaration.parameters.filter(({ kind }) => kind !== 'series' && kind !== 'cell');
  const defaults = settings.map((setting) => setting.choices?.indexOf(setting.default) ?? setting.default);
  assert.deepEqual(defaults.slice(0, Object.keys(parameters).length), Object.values(parameters));
}

test('names.js lists what is compared here', () => {
  const compared = entries.map(({ name }) => name).filter((name) => !(name in EXCEPTIONS));
  assert.deepEqual(TALIB_NAMES, compared.sort());
});

for (const entry of entries) {
  test(entry.name, async () => {
    const substitute = EXCEPTIONS[entry.name];
    if (!substitute) checkDeclaration(entry);
    if (isPattern(entry.name)) return;
    const seen = entry.outputs.map(() => new Set());
    for (const call of calls.filter(({ name }) => name === entry.name)) {
      const formulas = substitute ? [substitute] : formulasOf(call, call.args);
      const table = await engine.history({ ...formulas });
      for (const [output, formula] of formulas.entries()) {
        const ours = table.column(`${output}`).toArray();
        let first = 0;
        for (const [index, label] of labels.entries()) {
          const theirs = call.answers[index][output];
          const from = startsDifferently(call) ? SETTLED : 0;
          // Among equal extremes TA-Lib's position depends on the rows before the window.
          const hasTies = /INDEX$/.test(entry.name) && label !== 'generated, unrounded';
          const { high, close, volume } = series[index];
          const isUndefinedAt = (row) =>
            UNDEFINED_AT_REST.includes(entry.name) &&
            ([high, close].some((price) => price[row] === price[row - 1]) || volume[row] === 0);
          const options = { from, isUndefinedAt, label: `${formula} on ${label}` };
          if (!hasTies) assertAgrees(ours.subarray(first), theirs, options);
          first += theirs.length;
          for (const value of theirs) if (seen[output].size < 2 && !Number.isNaN(value)) seen[output].add(value);
        }
      }
    }
    // An output that never changes would agree and show nothing.
    if (named === GENERATED && !substitute)
      assert.ok(
        seen.every(({ size }) => size > 1),
        'No bars make it change.',
      );
  });
}
