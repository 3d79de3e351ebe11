import { build } from 'esbuild';

const contents = `
  export { BUILT_INS, DECLARATIONS } from './src/functions/built-ins.js';
  export { Expr } from './src/expr/expr.js';
  export { isTimeSeries } from './src/expr/time-series.js';
  export { treeOf } from './src/expr/composition.js';
  export { subtreesOf } from './src/expr/syntax.js';
  export { isSetting, signatureOf } from './src/expr/declaration.js';`;

/** The exports of a module in TypeScript, whose imports are relative to the repository's root. */
export async function evaluated(contents) {
  const stdin = { contents, resolveDir: `${import.meta.dirname}/..` };
  const [{ text }] = (await build({ stdin, bundle: true, format: 'esm', write: false })).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

const source = await evaluated(contents);

export const { BUILT_INS, isSetting, signatureOf } = source;

/** The public functions, straight from the sources, so that no build is needed to read them. */
export const declarations = source.DECLARATIONS.filter(({ category }) => category);

/** Whether a function works on typed columns. Its builder has a camel-case name, and types that follow the columns'. */
export const takesColumns = ({ body }) => ['map', 'aggregate', 'window'].includes(body.kind);

/** Whether a function's builder is a method of expressions. */
export const isMethod = ({ name }) => name in source.Expr.prototype;

/** Whether a function takes only values and constants, and so has a generated builder. A recurrence takes a formula. */
export const takesNumbers = ({ body }) => ['row', 'series', 'cross', 'formula'].includes(body.kind);

/** Whether a function has a form for arrays, which have no ids. */
export const takesArrays = (declaration) =>
  takesNumbers(declaration) && !declaration.parameters.some(({ name }) => name === 'id');

/** The type of a function's cells, or unknown if that depends on its arguments. */
export function cellType({ body, result }) {
  if (body.kind !== 'formula') return { boolean: 'boolean', cell: 'unknown' }[result] ?? 'number';
  const { kind, name } = source.treeOf(body);
  return kind === 'call' ? cellType(source.BUILT_INS.require(name)) : 'unknown';
}

/** The names of a function, and of all that it is composed of. */
export function partsOf({ name }) {
  const names = new Set([name]);
  for (const each of names) {
    const { body, outputs = [undefined] } = source.BUILT_INS.require(each);
    const trees = body.kind === 'formula' ? outputs.map((output) => source.treeOf(body, output)) : [];
    for (const tree of trees)
      for (const node of source.subtreesOf(tree)) if (node.kind === 'call') names.add(node.name);
  }
  return [...names];
}

/** Second names for the functions whose own are words of JavaScript, and so cannot be imported as they are. */
export const ALIASES = { IF: 'ifElse', VAR: 'variance' };

/** A function's name in quantframe/arrays. */
export function camelName(name) {
  return name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());
}

export const isTimeSeries = (declaration) => source.isTimeSeries(declaration, source.BUILT_INS);

/** Whether a function can be fed row by row: it goes along time, and never looks ahead. */
export function streams(declaration) {
  const { body, parameters } = declaration;
  if (body.kind !== 'series') return isTimeSeries(declaration);
  return !body.call(Object.fromEntries(parameters.map(({ name }) => [name, 2]))).looksAhead;
}
