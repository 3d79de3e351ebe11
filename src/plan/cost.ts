// Work is estimated in steps. A step is one addition over one row, which takes about half a nanosecond.
import type { Operation, PlanNode } from './node.js';

/** More steps than this take a tenth of a second or so: too long for the event loop to wait. */
const LONG_STEPS = 2.5e8;
const USUAL_WEIGHTS: Partial<Record<PlanNode['kind'], number>> = { series: 4, cross: 16, constant: 0 };

/** The steps that a node takes for each row. */
export function weightOf(node: PlanNode): number {
  return ('weight' in node ? node.weight : undefined) ?? USUAL_WEIGHTS[node.kind] ?? 1;
}

/** Whether work that cannot pause is too long for the calling thread. A worker can be stopped in the middle of it. */
export function isLong(steps: number): boolean {
  return steps > LONG_STEPS;
}

/** Whether a node or an instruction is a JavaScript function, which cannot be sent to a worker. */
export function isJavaScript({ kind }: { readonly kind: Operation['kind'] | 'load' | 'store' }): boolean {
  return kind === 'script' || kind === 'map';
}
