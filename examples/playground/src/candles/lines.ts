import { Expr, expr } from 'quantframe';
import type { FunctionHelp } from '../editor/types';

/** The most lines that one editor draws. */
const MOST_LINES = 8;

/** The lines that some text asks for, with their names. Semicolons part formulas, and a call gives all of its outputs. */
export function linesOf(text: string, functions: readonly FunctionHelp[]): [name: string, formula: Expr][] {
  const parts = [...text.matchAll(/(?:'[^']*'|"[^"]*"|`[^`]*`|[^;])+/g)].filter(([part]) => part.trim() !== '');
  const lines = parts.flatMap(({ 0: part, index }): [string, Expr][] => {
    // The padding keeps a mistake's place the same as in the whole text.
    const formula = expr(' '.repeat(index) + part);
    const { node } = formula;
    if (node.kind !== 'call' || node.output) return [[part.trim(), formula]];
    const { outputs } = functions.find(({ name }) => name === node.name.toUpperCase()) ?? {};
    return outputs?.map((output) => [output, new Expr({ ...node, output })]) ?? [[part.trim(), formula]];
  });
  if (lines.length > MOST_LINES) throw new Error(`This makes ${lines.length} lines, and a chart takes ${MOST_LINES}.`);
  return lines;
}
