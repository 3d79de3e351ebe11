import type { Declaration } from '../../../expr/declaration.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { FunctionTable } from '../../../expr/function-table.js';
import type { Span } from '../../../expr/syntax.js';
import { DECLARATIONS } from '../../../functions/built-ins.js';

/** The built-in functions, with a word on how to reach others. */
class DefaultFunctions extends FunctionTable {
  override require(name: string, span?: Span): Declaration {
    try {
      return super.require(name, span);
    } catch (error) {
      const { code, problem, span } = error as FormulaError;
      throw new FormulaError(code, `${problem} For one that you bound, call withFunctions(engine.functions).`, span);
    }
  }
}

let functions: FunctionTable | undefined;

/** What a frame's formulas can call until it is given a registry. */
export function defaultFunctions(): FunctionTable {
  functions ??= new DefaultFunctions(DECLARATIONS);
  return functions;
}
