// An engine's frames as DataFrames, by their names.

import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import { expr, type Formula } from '../../expr/expr.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { matchingNames } from '../../expr/names.js';
import type { Moment } from '../../store/timeline.js';
import { runTransforms } from '../frame/api/transform.js';
import { DataFrame } from '../frame/data-frame.js';

/** A frame as it was at a moment. As in formulas, letter case matters only where it tells two names apart. */
export function frameAt({ frames }: Moment, name: string, functions: FunctionTable): DataFrame {
  const found = matchingNames(String(name), [...frames.keys()]);
  const generation = found.length === 1 && frames.get(found[0]);
  if (generation) return DataFrame.from({ generation, functions });
  throw new QuantframeError(
    'UNKNOWN_FRAME',
    `There is no frame ${name} with rows of its own. ${suggest(String(name), [...frames.keys()])}`,
  );
}

/** The result of bound transforms, in which a name is a frame as it was at a moment. */
export function transformAt(moment: Moment, formula: Formula, functions: FunctionTable): DataFrame {
  const result = runTransforms(expr(formula).node, (name) => frameAt(moment, name, functions), functions);
  if (result instanceof DataFrame) return result;
  throw new QuantframeError('BAD_TRANSFORM', `${formula} does not give a DataFrame.`);
}
