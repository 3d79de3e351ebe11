// Holds the numerical kernels to mpmath and to Python's decimals: npm run test:accuracy -- [cases for each function]
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as arrays from '../../dist/arrays.js';

/** The largest relative error allowed. A unit in the last place is at most 2^-52. */
const LIMITS = {
  poissonPmf: 5e-12,
  poissonCdf: 5e-12,
  poissonSf: 5e-12,
  poissonLogPmf: 5e-12,
  poissonLogCdf: 5e-12,
  poissonLogSf: 5e-12,
  nbinomPmf: 1e-10,
  nbinomCdf: 1e-10,
  nbinomSf: 1e-10,
  nbinomLoss: 1e-10,
  nbinomCrps: 1e-10,
  normalCdf: 1e-12,
  normalQuantile: 1e-12,
  exp: 2 ** -52,
  log: 2 ** -52,
  pow: 2 ** -52,
  round: 0,
  log10: 2 ** -52,
  sin: 2 ** -50,
  cos: 2 ** -50,
  tan: 2 ** -50,
  asin: 2 ** -50,
  acos: 2 ** -50,
  atan: 2 ** -50,
  sinh: 2 ** -50,
  cosh: 2 ** -50,
  tanh: 2 ** -50,
};

const args = [join(import.meta.dirname, 'references.py'), process.argv[2] ?? '10000'];
const cases = JSON.parse(execFileSync(process.env.PYTHON ?? 'python3', args, { maxBuffer: 2 ** 30 }));
for (const [name, limit] of Object.entries(LIMITS)) {
  const errors = cases[name].map((row) => {
    const [actual] = Reflect.get(arrays, name)([row[0]], ...row.slice(1, -1));
    return Math.abs(actual - row.at(-1)) / Math.max(Math.abs(row.at(-1)), 1e-300);
  });
  const worst = errors.reduce((a, b) => Math.max(a, b));
  console.log(`${name}: ${errors.length} cases, largest relative error ${worst.toPrecision(2)}`);
  if (worst <= limit) continue;
  console.log(`  That is over ${limit}, at ${cases[name][errors.findIndex((error) => Object.is(error, worst))]}`);
  process.exitCode = 1;
}
