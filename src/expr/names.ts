import { suggest } from '../errors/suggest.js';
import { treeOf } from './composition.js';
import { FormulaError } from './formula-error.js';
import type { FunctionTable } from './function-table.js';
import { printName } from './print.js';
import { type Span, type SyntaxNode, subtreesOf } from './syntax.js';

/** The known names that `name` can mean: itself, or else all that differ from it only in letter case. */
export function matchingNames(name: string, known: readonly string[]): string[] {
  if (known.includes(name)) return [name];
  return known.filter((candidate) => candidate.toLowerCase() === name.toLowerCase());
}

/** The column that a name such as `weekly.Close` means in a frame, if it begins with that frame's name. */
export function unqualified(name: string, frame: string): string | undefined {
  const isOwn = name[frame.length] === '.' && name.slice(0, frame.length).toLowerCase() === frame.toLowerCase();
  return isOwn ? name.slice(frame.length + 1) : undefined;
}

/** The one column that `name` means, or an error that offers a remedy. */
export function resolveName(name: string, known: readonly string[], span?: Span): string {
  const matches = matchingNames(name, known);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    const problem = `${printName(name)} could be ${matches.map(printName).join(' or ')}. Use the exact letter case.`;
    throw new FormulaError('AMBIGUOUS_COLUMN', problem, span);
  }
  const remedy = suggest(name, known, printName);
  throw new FormulaError('UNKNOWN_COLUMN', `There is no column ${printName(name)}. ${remedy}`, span);
}

/** The columns that formulas name, those inside the functions that they call included, each with its first place. */
export function namedColumns(formulas: readonly SyntaxNode[], functions: FunctionTable): Map<string, Span | undefined> {
  const columns = new Map<string, Span | undefined>();
  const bodies = new Map<SyntaxNode, readonly string[]>(formulas.map((formula) => [formula, []]));
  for (const [body, parameters] of bodies) {
    for (const node of subtreesOf(body)) {
      if (node.kind === 'name' && !parameters.includes(node.name.toLowerCase()) && !columns.has(node.name)) {
        columns.set(node.name, node.span);
      }
      const callee = node.kind === 'call' ? functions.calleeOf(node) : undefined;
      if (callee?.body.kind !== 'formula') continue;
      bodies.set(
        treeOf(callee.body),
        callee.parameters.map(({ name }) => name.toLowerCase()),
      );
    }
  }
  return columns;
}
