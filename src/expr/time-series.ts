import { treeOf } from './composition.js';
import type { Body, Declaration } from './declaration.js';
import type { FunctionTable } from './function-table.js';
import { subtreesOf } from './syntax.js';

/** The kinds of body that run along each id's rows. */
export const ALONG_TIME: readonly Body['kind'][] = ['series', 'script', 'recurrence'];

/** Whether any of some functions, or one that it is composed of, has a body of one of these kinds. */
export function usesBody(
  declarations: readonly Declaration[],
  kinds: readonly Body['kind'][],
  functions: FunctionTable,
): boolean {
  const reached = new Set(declarations);
  for (const { body } of reached) {
    if (kinds.includes(body.kind)) return true;
    if (body.kind !== 'formula') continue;
    for (const part of subtreesOf(treeOf(body))) if (part.kind === 'call') reached.add(functions.calleeOf(part));
  }
  return false;
}

/** Whether a function, or one that it is composed of, runs along each id's rows. */
export function isTimeSeries(declaration: Declaration, functions: FunctionTable): boolean {
  return usesBody([declaration], ALONG_TIME, functions);
}
