// Evaluates a formula with the plain definitions in references/. They share nothing with the kernels but the parser.
import { matchArguments } from '../../src/expr/arguments.js';
import { isSetting, parameterAt } from '../../src/expr/declaration.js';
import { BUILT_INS } from '../../src/functions/built-ins.js';

/**
 * By function name, one of these, where NaN is missing and arguments come in the order of the parameters:
 * - `row(…cells)` gives one cell.
 * - `series(…arrays, …settings)` gives an array for one id, or an object of them for several outputs.
 *   Its gaps are taken out only by `gaps = 'skip'`.
 * - `cross(…arrays, …settings)` gives an array for one group, in id order and without gaps.
 * - `custom(node, columns, evaluate)` gives the whole column.
 */
export const references = Object.assign(
  {},
  ...Object.values(import.meta.glob('./references/*.js', { eager: true, import: 'default' })),
);

function groupsOf(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return [...groups.values()];
}

/** A formula's value in each row of columns that are in order of id and date. */
export function evaluate(node, columns) {
  const rows = [...columns.id.keys()];
  if (node.kind === 'literal')
    return rows.map(() => (typeof node.value === 'string' ? node.value : Number(node.value ?? Number.NaN)));
  if (node.kind === 'name') return columns[node.name].map((cell) => cell ?? Number.NaN);
  const declaration = BUILT_INS.require(node.name);
  const reference = references[declaration.name];
  if (reference.custom) return reference.custom(node, columns, evaluate);
  const { values: given, gaps, output } = matchArguments(declaration, node);
  const args = given.map((value) => evaluate(value, columns));
  if (reference.row) return rows.map((row) => Number(reference.row(...args.map((arg) => arg[row]))));

  const argsWhere = (test) => args.filter((_, i) => test(parameterAt(declaration, i)));
  const settings = argsWhere(isSetting);
  const inputs = argsWhere((parameter) => !isSetting(parameter) && !(reference.cross && parameter.namedOnly));
  const [by, where] = reference.cross ? argsWhere(({ name }) => name === 'by' || name === 'where') : [];
  const counts = (row) =>
    (reference.series && gaps?.value !== 'skip') ||
    (inputs.every((x) => Number.isFinite(x[row])) && (!where || where[row]));
  const keyOf = (row) => (reference.cross ? `${+columns.date[row]} ${by[row]}` : columns.id[row]);
  const result = rows.map(() => Number.NaN);
  for (const group of groupsOf(rows.filter(counts), keyOf)) {
    const arrays = inputs.map((x) => group.map((row) => x[row]));
    const values = (reference.cross ?? reference.series)(...arrays, ...settings.map(([value]) => value));
    const own = values[output ?? declaration.outputs?.[0]] ?? values;
    for (const [i, row] of group.entries()) result[row] = Number(own[i]);
  }
  return result;
}
