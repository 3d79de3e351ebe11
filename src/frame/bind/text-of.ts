import type { Node } from '../../expr/node.js';
import { print } from '../../expr/print.js';

const MOST_PARTS = 200;

/** An expression as text, for names and messages. A tree built in a loop can be endless in print, so it is cut short. */
export function textOf(root: Node): string {
  let parts = 0;
  const cut = (node: Node): Node => {
    if (++parts > MOST_PARTS) return { kind: 'name', name: '…' };
    if (node.kind === 'list') return { ...node, items: node.items.slice(0, MOST_PARTS).map(cut) };
    return node.kind === 'call'
      ? { ...node, args: node.args.map(cut), named: node.named.map(([key, arg]) => [key, cut(arg)]) }
      : node;
  };
  return print(cut(root));
}
