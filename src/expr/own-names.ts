import { FormulaError } from './formula-error.js';
import { MAX_DEPTH } from './limits.js';
import { matchingNames } from './names.js';
import { tooDeep } from './parse.js';
import { mapChildren, type NamedFormula, replaced, type SyntaxNode, subtreesOf } from './syntax.js';

/**
 * Gives a function that puts each of a query's formulas in the place of its name. A name for which `isColumn` holds
 * stays the column's, so that adding a formula to a query never changes another.
 */
export function inliner(
  formulas: readonly NamedFormula[],
  isColumn: (name: string) => boolean,
): (formula: SyntaxNode) => SyntaxNode {
  const trees = new Map(formulas);
  const names = [...trees.keys()];
  const done = new Map<SyntaxNode, SyntaxNode>();
  const path: string[] = [];

  const named = (node: SyntaxNode & { kind: 'name' }, depth: number): SyntaxNode => {
    const [name, rival] = matchingNames(node.name, names);
    if (name === undefined || rival !== undefined || isColumn(node.name)) return node;
    // A formula that reads its own name means a column, which may be misspelt.
    if (name === path.at(-1)) return node;
    if (path.includes(name)) {
      const circle = [...path.slice(path.indexOf(name)), name].join(' → ');
      throw new FormulaError('CYCLE', `Formulas cannot use each other in a circle: ${circle}.`, node.span);
    }
    return within(name, trees.get(name) as SyntaxNode, depth + 1);
  };
  const within = (name: string | undefined, tree: SyntaxNode, depth: number): SyntaxNode => {
    if (name !== undefined) path.push(name);
    const result = inline(tree, depth);
    if (name !== undefined) path.pop();
    return result;
  };
  const inline = (node: SyntaxNode, depth: number): SyntaxNode => {
    if (depth > 2 * MAX_DEPTH) throw tooDeep(node.span);
    const result =
      done.get(node) ??
      (node.kind === 'name' ? named(node, depth) : mapChildren(node, (child) => inline(child, depth + 1)));
    done.set(node, result);
    return result;
  };
  return (formula) => within(formulas.find(([, tree]) => tree === formula)?.[0], formula, 0);
}

/** A formula with finished results in the place of their names, unless `isColumn` holds for those. */
export function withResults(
  formula: SyntaxNode,
  results: readonly NamedFormula[],
  isColumn: (name: string) => boolean,
): SyntaxNode {
  const trees = new Map(results);
  const replacements = new Map<SyntaxNode, SyntaxNode>();
  for (const node of subtreesOf(formula)) {
    const names = node.kind === 'name' && !isColumn(node.name) ? matchingNames(node.name, [...trees.keys()]) : [];
    if (names.length === 1) replacements.set(node, trees.get(names[0]) as SyntaxNode);
  }
  return replaced(formula, replacements);
}
