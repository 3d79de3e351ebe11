import { FLOAT } from '../../data/data-type.js';
import type { RowKernel } from '../../generated/bindings.js';
import type { Graph } from '../graph.js';
import type { PlanNode } from '../node.js';
import type { Weighted } from './encode.js';

/** Each PREV with its weight, and under `undefined` the part without one. */
type Form = Map<PlanNode | undefined, PlanNode>;

const SYMBOLS: Readonly<Record<string, string>> = { plus: '+', minus: '-', times: '*', divide: '/' };

/** Dividing by one of these is exact. Any other division stays where it was written, so whole numbers stay whole. */
function isPowerOfTwo(node: PlanNode): boolean {
  return node.kind === 'constant' && node.value === 2 ** Math.round(Math.log2(Number(node.value)));
}

/**
 * The step as a sum of weighted earlier results that includes PREV(1), and a rest, if it is one. `looped` is all that
 * depends on PREV.
 */
export function linearForm(
  graph: Graph,
  root: PlanNode,
  looped: readonly PlanNode[],
): [Weighted[], PlanNode] | undefined {
  const [zero, one] = [graph.constant(0), graph.constant(1)];
  const apply = (kernel: RowKernel, a: PlanNode, b: PlanNode): PlanNode => {
    if (b === (kernel === 'times' || kernel === 'divide' ? one : zero)) return a;
    if ((kernel === 'times' && a === one) || (kernel === 'plus' && a === zero)) return b;
    return graph.node({ kind: 'row', kernel }, FLOAT, [a, b], `# ${SYMBOLS[kernel]} #`);
  };
  const forms = new Map<PlanNode, Form>();
  const formOf = (node: PlanNode): Form => forms.get(node) ?? new Map([[undefined, node]]);
  const mapped = (keys: Iterable<PlanNode | undefined>, weigh: (key: PlanNode | undefined) => PlanNode): Form =>
    new Map(Array.from(keys, (key) => [key, weigh(key)]));
  const partOf = (node: PlanNode, key: PlanNode | undefined): PlanNode => formOf(node).get(key) ?? zero;

  for (const node of looped) {
    const kernel = node.kind === 'row' ? node.kernel : undefined;
    const [a, b] = node.inputs;
    let form: Form;
    if (node.kind === 'previous') form = new Map([[node, one]]);
    else if (kernel === 'negate') form = mapped(formOf(a).keys(), (key) => apply('minus', zero, partOf(a, key)));
    else if (kernel === 'plus' || kernel === 'minus') {
      form = mapped([...formOf(a).keys(), ...formOf(b).keys()], (key) => apply(kernel, partOf(a, key), partOf(b, key)));
    } else if (kernel === 'times' ? !(forms.has(a) && forms.has(b)) : kernel === 'divide' && isPowerOfTwo(b)) {
      const [scaled, factor] = forms.has(a) ? [a, b] : [b, a];
      form = mapped(formOf(scaled).keys(), (key) => apply(kernel as RowKernel, partOf(scaled, key), factor));
    } else return undefined;
    forms.set(node, form);
  }
  const terms = [...formOf(root)].flatMap(([previous, weight]) => (previous ? { previous, weight } : []));
  // The newest result is added last, so that the rest of the sum need not wait for it.
  const lagOf = ({ previous }: Weighted): number => (previous.kind === 'previous' ? previous.lag : 0);
  terms.sort((x, y) => lagOf(y) - lagOf(x));
  return terms.some((term) => lagOf(term) === 1) ? [terms, partOf(root, undefined)] : undefined;
}
