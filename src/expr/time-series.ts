import { type Declaration, treeOf } from './declaration.js';
import type { FunctionTable } from './function-table.js';
import { subtreesOf } from './syntax.js';

/** Whether a function, or one that it is composed of, runs along each id's rows. */
export function isTimeSeries(declaration: Declaration, functions: FunctionTable): boolean {
  const reached = new Set([declaration]);
  for (const { body } of reached) {
    if (body.kind === 'series' || body.kind === 'script' || body.kind === 'recurrence') return true;
    if (body.kind !== 'formula') continue;
    for (const part of subtreesOf(treeOf(body))) if (part.kind === 'call') reached.add(functions.require(part.name));
  }
  return false;
}
