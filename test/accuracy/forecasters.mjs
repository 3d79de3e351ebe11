// Holds the forecasters to statsmodels and statsforecast, at equal weights and starts.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { assertClose } from '../../bench/harness.mjs';
import { FORECASTING_PYTHON } from '../../bench/python.mjs';
import * as arrays from '../../dist/arrays.js';

const cases = JSON.parse(execFileSync(FORECASTING_PYTHON, [join(import.meta.dirname, 'forecasters.py')]));
for (const [peer, name, demand, settings, expected] of cases) {
  const actual = Reflect.get(arrays, name)(demand, ...settings);
  assertClose(actual.subarray(0, expected.length), expected, { tolerance: 1e-12, label: `${peer}'s ${name}` });
  console.log(`${name}(${['x', ...settings].join(', ')}): ${expected.length} rows agree with ${peer}`);
}
