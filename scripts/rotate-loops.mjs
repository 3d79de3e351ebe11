// An AssemblyScript transform that turns each innermost `for` loop into `if (test) do … while (step, test)`.
//
// V8 computes a value where it is first used, and moves it out of a loop only from code that every trip must pass
// through. With the test at the top there is none, so strides and vector constants would be made anew on each trip.
import { BlockStatement, DoStatement, ForStatement, Node, WhileStatement } from 'assemblyscript';

function rotated({ initializer, condition, incrementor, body, range }) {
  const test = incrementor ? Node.createCommaExpression([incrementor, condition], range) : condition;
  const loop = Node.createIfStatement(condition, Node.createDoStatement(body, test, range), null, range);
  return new BlockStatement(initializer ? [initializer, loop] : [loop], range);
}

/** Rotates the loops beneath a node or a list of them, and gives whether there are any. */
function visit(parent) {
  let found = false;
  for (const [key, node] of Object.entries(parent)) {
    if (!(node instanceof Node || Array.isArray(node))) continue;
    const nested = visit(node);
    if (node instanceof ForStatement && node.condition && !nested) parent[key] = rotated(node);
    found ||= nested || [ForStatement, WhileStatement, DoStatement].some((kind) => node instanceof kind);
  }
  return found;
}

export const rotateLoops = {
  afterParse({ sources }) {
    for (const source of sources) if (!source.isLibrary) visit(source.statements);
  },
};
