import { mapChildren, type Node } from '../../expr/node.js';
import { print } from '../../expr/print.js';

const MOST_PARTS = 200;

/** An expression as text, for names and messages. A tree built in a loop can be endless in print, so it is cut short. */
export function textOf(root: Node): string {
  let parts = 0;
  const cut = (node: Node): Node => {
    if (++parts > MOST_PARTS) return { kind: 'name', name: '…' };
    return mapChildren(node.kind === 'list' ? { ...node, items: node.items.slice(0, MOST_PARTS) } : node, cut);
  };
  return print(cut(root));
}
