import { cast } from '../../../data/cells/cast.js';
import { cellsBeside } from '../../../data/cells/constants.js';
import type { Chunk } from '../../../data/chunk.js';
import { Column } from '../../../data/column.js';
import type { DataType } from '../../../data/data-type.js';
import { finish, inSlices } from '../../../data/work.js';
import { checkArity } from '../../../errors/arity.js';
import { QuantframeError } from '../../../errors/error.js';
import { suggest } from '../../../errors/suggest.js';
import { type Input, input } from '../../../expr/builder.js';
import { type Expr, exactCall, lit } from '../../../expr/expr.js';
import type { CallNode, SyntaxNode } from '../../../expr/syntax.js';
import type { CellOf, InputColumns, TypeName } from '../../../expr/typing.js';
import { NAMED_TYPES } from '../../../functions/types.js';
import { type Bound, derive } from '../../../ops/bound.js';
import type { BindContext } from './context.js';

interface Udf {
  readonly callback: (...cells: never[]) => unknown;
  readonly type: DataType;
}

/** Users' functions, by the node that is the first argument of their calls. */
const udfs = new WeakMap<SyntaxNode, Udf>();

/**
 * Makes a function of columns from a function of cells, which is given null for a missing one. It is called for each
 * row, on the calling thread, so it is far slower than a formula.
 */
export function udf<K extends TypeName = 'float'>(
  callback: (...cells: never[]) => CellOf<K> | null | undefined,
  typeName: K = 'float' as K,
): <I extends readonly Input[]>(...columns: I) => Expr<CellOf<K>, InputColumns<I[number]>> {
  checkArity('udf', arguments, 2);
  if (typeof callback !== 'function') throw new QuantframeError('BAD_ARGUMENT', 'udf takes a function.');
  const type = NAMED_TYPES.get(typeName);
  if (!type) {
    const remedy = suggest(String(typeName), [...NAMED_TYPES.keys()]);
    throw new QuantframeError('BAD_ARGUMENT', `udf knows no type ${typeName}. ${remedy}`);
  }
  const token = lit(typeName);
  udfs.set(token.node, { callback, type });
  return (...columns) => exactCall('udf', token, ...columns.map(input));
}

/** Binds a call of a function that `udf` made. */
export function bindUdf({ args: [token, ...args] }: CallNode, binder: BindContext): Bound {
  const { callback, type } = udfs.get(token) as Udf;
  const subject = 'The result of udf';
  const bounds = args.map((arg) => binder.bind(arg));
  const bound = derive(type, bounds, function* (columns, { table }) {
    const chunks: Chunk[] = [];
    yield* inSlices(table.numRows, (from, to) => {
      const inputs = columns.map((column) => column.slice(from, to).toValues());
      const cells: never[] = [];
      const results = new Array(to - from);
      for (let row = 0; row < results.length; row++) {
        for (let i = 0; i < inputs.length; i++) cells[i] = inputs[i][row] as never;
        results[row] = (cells.length === 1 ? callback(cells[0]) : callback(...cells)) ?? null;
      }
      chunks.push(...finish(cast(cellsBeside(type, results, subject), type, subject)).chunks);
    });
    return new Column(type, chunks);
  });
  return { ...bound, makesText: bound.makesText || type.kind === 'string' };
}
