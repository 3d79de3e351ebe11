// What a worker tells the editor, as plain data that can go to the page.
import { Engine, FormulaError, signatureOf } from 'quantframe';
import type { FunctionHelp, Problem } from './types';

/** The built-in functions. */
export function functionHelp(): FunctionHelp[] {
  return new Engine().functions.list().map((declaration) => ({
    name: declaration.name,
    description: declaration.description,
    signature: signatureOf(declaration),
    outputs: declaration.outputs,
    options: declaration.parameters.filter((parameter) => parameter.default !== undefined).map(({ name }) => name),
  }));
}

/** Why a formula failed, and where in it. */
export function problemOf(formula: string, error: unknown): Problem {
  if (error instanceof FormulaError) return { formula, message: error.problem, span: error.span };
  return { formula, message: (error as Error).message };
}
