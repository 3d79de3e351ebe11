// Each array function of the built package gets a subset of the binary, which must have all the kernels that it calls.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as arrays from '../../dist/arrays.js';
import { ALIASES, camelName, declarations, isSetting, takesArrays } from '../../scripts/declarations.mjs';

const values = Float64Array.from({ length: 300 }, (_, i) => 2 + Math.sin(i * i));
const generated = readFileSync(new URL('../../src/generated/arrays.ts', import.meta.url), 'utf8');
const hasLarger = ({ name }) => new RegExp(`arrayFunction\\('${name}',.*arraysBinary`).test(generated);

test('every array function finds its kernels in the binary that it brings', () => {
  const refused = [];
  const functions = { ...arrays };
  // The larger binary stays in use once it has been taken up, so the functions that bring it go last.
  const inOrder = declarations.filter(takesArrays).sort((a, b) => hasLarger(a) - hasLarger(b));
  for (const { name, parameters } of inOrder) {
    const required = parameters.filter((parameter) => parameter.default === undefined && !parameter.namedOnly);
    const args = required.map((parameter) => (isSetting(parameter) ? 5 : values));
    try {
      assert.ok(functions[ALIASES[name] ?? camelName(name)](...args), name);
    } catch (error) {
      if (error.code !== 'BAD_ARGUMENT') throw new Error(`${name} failed`, { cause: error });
      refused.push(name);
    }
  }
  // A few settings cannot be 5.
  assert.ok(refused.length < 15, refused.join());
});
