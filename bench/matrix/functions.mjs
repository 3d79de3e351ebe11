// A case for each function of the registry, from its example. So a new function is measured by being declared.
import { Engine, Expr, expr } from '../../dist/index.js';

/** The greatest period that a function takes, which tells its periods from its other whole numbers. */
const MAX_WINDOW = 1_000_000;
const MAIN = 'DECILE(RSI(Close, 14))';

const { functions } = new Engine();

/** Whether a function, and all that its formula calls, reads only the row itself. */
function isRowWise({ body }) {
  if (body.kind !== 'formula') return body.kind === 'row';
  const called = [body.formula, ...Object.values(body.terms ?? {})].join(' ').match(/\w+(?=\()/g) ?? [];
  return called.every((name) => isRowWise(functions.lookup(name)));
}

function caseOf(declaration) {
  const { name, example, parameters, body } = declaration;
  const crosses = parameters.some((parameter) => parameter.name === 'by');
  const args = expr(example).node.args.map((node) => (node.kind === 'literal' ? node.value : String(new Expr(node))));
  const isPeriod = (index) => !crosses && parameters[index]?.max === MAX_WINDOW;
  const longest = Math.max(...args.filter((_, index) => isPeriod(index)));
  const resized = (window) => (arg, index) =>
    isPeriod(index) ? Math.max(parameters[index].min, arg === longest ? window : Math.min(arg, window)) : arg;
  return {
    name: example,
    declaration,
    callee: name,
    crosses,
    isRowWise: isRowWise(declaration),
    hasWindow: longest > 0,
    isKernel: ['row', 'series', 'cross'].includes(body.kind),
    /** The arguments, as numbers and formulas, with the longest period set to `window` if that is given. */
    args: (window) => (window ? args.map(resized(window)) : args),
    formula: (window) => (window ? `${name}(${args.map(resized(window)).join(', ')})` : example),
  };
}

// The functions of text and times are among the DataFrame's operations, beside their peers'. OF needs an id.
const declared = functions.list().filter(({ name, example, body }) => example && body.kind !== 'map' && name !== 'OF');

/** The main job comes first, so that it is what a new process is timed on. A bare column computes nothing. */
export const FUNCTIONS = [
  { name: MAIN, formula: () => MAIN },
  { name: 'Close', formula: () => 'Close', isRowWise: true },
  ...declared.map(caseOf),
];
