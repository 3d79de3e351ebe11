import type { Value } from '../data/data-type.js';

/** A stretch of a formula's text. */
export interface Span {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** A call of a function or an operator. An operator's name is its symbol; a prefix minus is `unary-`. */
export interface CallNode {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly SyntaxNode[];
  readonly named: readonly (readonly [name: string, value: SyntaxNode])[];
  /** Which of the function's outputs is meant, if not the first: `BBANDS(x).lowerband`. */
  readonly output?: string;
  readonly span?: Span;
  /**
   * The name means the built-in function of exactly this spelling, or a DataFrame's clause such as `over`. In text,
   * letter case is ignored, so only a builder can tell the aggregate `sum` from the moving `SUM`.
   */
  readonly exact?: boolean;
}

/** The expression tree. It is plain data, and only nodes that were parsed have a span. */
export type SyntaxNode =
  | { readonly kind: 'literal'; readonly value: Value; readonly span?: Span }
  | { readonly kind: 'name'; readonly name: string; readonly span?: Span }
  | { readonly kind: 'list'; readonly items: readonly SyntaxNode[]; readonly span?: Span }
  | CallNode;

/** A formula with the name of its result. */
export type NamedFormula = readonly [name: string, formula: SyntaxNode];

/** A call with positional arguments. */
export function callNode(name: string, args: readonly SyntaxNode[], span?: Span): CallNode {
  return { kind: 'call', name, args, named: [], span };
}

/** Whether a node is a call of exactly this built-in function or clause. */
export function isExactCall<N extends string>(
  node: SyntaxNode,
  ...names: N[]
): node is CallNode & { name: N; exact: true } {
  return node.kind === 'call' && node.exact === true && names.includes(node.name as N);
}

/** The value of a constant, or undefined for anything else. Digits that a double would round give a bigint. */
export function constantOf(node: SyntaxNode | undefined): Value | undefined {
  if (node?.kind === 'call' && node.name === 'unary-') {
    const value = constantOf(node.args[0]);
    return typeof value === 'number' || typeof value === 'bigint' ? -value : undefined;
  }
  if (node?.kind !== 'literal') return undefined;
  const digits = node.span?.text.slice(node.span.start, node.span.end) ?? '';
  const isLong = /^\d{16,19}$/.test(digits) && !Number.isSafeInteger(node.value) && BigInt(digits) < 2n ** 63n;
  return isLong ? BigInt(digits) : Number.isNaN(node.value) ? null : node.value;
}

/** The nodes directly beneath one. */
export function childrenOf(node: SyntaxNode): readonly SyntaxNode[] {
  if (node.kind === 'call') return [...node.args, ...node.named.map(([, value]) => value)];
  return node.kind === 'list' ? node.items : [];
}

/** The same node with each one directly beneath it replaced. */
export function mapChildren(node: SyntaxNode, map: (child: SyntaxNode) => SyntaxNode): SyntaxNode {
  if (node.kind === 'list') return { ...node, items: node.items.map(map) };
  if (node.kind !== 'call') return node;
  return { ...node, args: node.args.map(map), named: node.named.map(([key, value]) => [key, map(value)]) };
}

/** A tree with some of its nodes replaced. What it makes of the others is added to `replacements`. */
export function replaced(root: SyntaxNode, replacements: Map<SyntaxNode, SyntaxNode>): SyntaxNode {
  const result = replacements.get(root) ?? mapChildren(root, (child) => replaced(child, replacements));
  replacements.set(root, result);
  return result;
}

/** Each distinct node of a tree once, parents first and then left to right. */
export function subtreesOf(root: SyntaxNode): Set<SyntaxNode> {
  const seen = new Set<SyntaxNode>();
  for (const stack = [root]; stack.length > 0; ) {
    const node = stack.pop() as SyntaxNode;
    if (seen.has(node)) continue;
    seen.add(node);
    for (const child of childrenOf(node).toReversed()) stack.push(child);
  }
  return seen;
}
