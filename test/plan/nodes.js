import fc from 'fast-check';
import { FLOAT } from '../../src/data/data-type.js';
import { parse } from '../../src/expr/parse.js';
import { BUILT_INS } from '../../src/functions/built-ins.js';
import { expand } from '../../src/plan/expand.js';

const columns = new Map([...['a', 'b', 'c'].map((name) => [name, FLOAT]), ['text', { kind: 'string' }]]);

/** The plan's node for each formula, over the numbers a, b and c and the text `text`. */
export function rootsOf(...formulas) {
  const named = formulas.map((formula, index) => [`f${index}`, parse(formula)]);
  return expand(named, { functions: BUILT_INS, columns }).outputs.map(({ node }) => node);
}

const { formula } = fc.letrec((tie) => ({
  formula: fc.oneof(
    { maxDepth: 5, depthSize: 'xlarge' },
    fc.constantFrom('a', 'b', 'c', '2', 'LENGTH(text)'),
    fc
      .tuple(fc.constantFrom('+', '*', '>'), tie('formula'), tie('formula'))
      .map(([sign, x, y]) => `(${x} ${sign} ${y})`),
    fc
      .tuple(fc.constantFrom('SMA(#, 3)', 'LAG(#)', 'RANK(#)', 'DECILE(#)', 'CCI(#, b, c, 2000)'), tie('formula'))
      .map(([call, x]) => call.replace('#', x)),
  ),
}));

/** The roots of random queries, which mix every kind of node and share many of them. */
export const randomRoots = fc.array(formula, { minLength: 1, maxLength: 3 }).map((formulas) => rootsOf(...formulas));
