import { suggest } from '../errors/suggest.js';
import type { Body, Declaration } from './declaration.js';
import { FormulaError } from './formula-error.js';
import { parse } from './parse.js';
import { type CallNode, mapChildren, type SyntaxNode } from './syntax.js';

/** For each body, the tree of each text that has been needed. */
const parsed = new WeakMap<Body, Map<string, SyntaxNode>>();

/**
 * The tree of a composed function, or of one of its outputs, with its terms written out. Built-in ones are parsed when
 * they are first used, to keep imports fast.
 */
export function treeOf(body: Body & { kind: 'formula' }, output?: string): SyntaxNode {
  const { formula, terms = {} } = body;
  if (typeof formula !== 'string') return formula;
  const trees = parsed.get(body) ?? new Map<string, SyntaxNode>();
  parsed.set(body, trees);
  const read = (text: string): SyntaxNode => {
    const tree = trees.get(text) ?? withTerms(parse(text));
    trees.set(text, tree);
    return tree;
  };
  const withTerms = (node: SyntaxNode): SyntaxNode =>
    node.kind === 'name' && Object.hasOwn(terms, node.name) ? read(terms[node.name]) : mapChildren(node, withTerms);
  return read(output ?? formula);
}

/** The output that a call names, in the declaration's letter case, or an error that offers the ones there are. */
export function outputOf({ name, outputs }: Declaration, { output, span }: CallNode): string | undefined {
  const known = outputs?.find((own) => own === output?.toLowerCase());
  if (output === undefined || known) return known;
  const remedy = outputs ? suggest(output, outputs) : 'It gives one result.';
  const place = span && { ...span, start: span.end - output.length };
  throw new FormulaError('BAD_ARGUMENT', `${name} has no output ${output}. ${remedy}`, place);
}
