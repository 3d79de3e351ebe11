import { matchArguments } from '../../../expr/arguments.js';
import { treeOf } from '../../../expr/composition.js';
import { FormulaError } from '../../../expr/formula-error.js';
import type { FunctionTable } from '../../../expr/function-table.js';
import { textOf } from '../../../expr/print.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import { constantOf } from '../../../expr/syntax.js';

/** The value of a tree of bound transforms, such as `DECILES(STRENGTH(df, 14))`. `scope` gives what a name means. */
export function runTransforms(node: SyntaxNode, scope: (name: string) => unknown, functions: FunctionTable): unknown {
  const refuse = (problem: string): never => {
    throw new FormulaError('BAD_TRANSFORM', problem, node.span);
  };
  const value = constantOf(node);
  if (value !== undefined) return value;
  if (node.kind !== 'call') {
    const meant = node.kind === 'name' ? scope(node.name) : undefined;
    if (meant !== undefined) return meant;
    return refuse(`${textOf(node)} means nothing here. The frame is df, and text goes in quotes.`);
  }
  const declaration = functions.calleeOf(node);
  const { name, parameters, body } = declaration;
  if (body.kind !== 'transform' && body.kind !== 'formula')
    return refuse(`${name} works on columns, not frames. Use it in withColumn.`);
  const { values, ids } = matchArguments(declaration, node);
  if (ids) refuse(`${name} takes no list here.`);
  const args = values.map((arg) => runTransforms(arg, scope, functions));
  if (body.kind === 'transform') return body.run(...(args as never[]));
  const named = new Map(parameters.map(({ name }, i) => [name.toLowerCase(), args[i]]));
  return runTransforms(treeOf(body), (name) => named.get(name.toLowerCase()), functions);
}
