import type { DirtyRows } from './apply.js';

/** Of a frame's consecutive changes, those that no later one covers. The others need never be applied. */
export function essential(changes: readonly DirtyRows[]): DirtyRows[] {
  const kept: DirtyRows[] = [];
  for (let last = changes.length - 1; last >= 0; last -= changes[last].covers ?? 1) kept.push(changes[last]);
  return kept.reverse();
}

/** Changes in runs, each of which ends where `keep` dropped rows, or at the last. There is always one. */
export function untilDrops(changes: readonly DirtyRows[]): DirtyRows[][] {
  const runs: DirtyRows[][] = [[]];
  for (const change of changes) {
    if (runs[runs.length - 1].at(-1)?.dropped) runs.push([]);
    runs[runs.length - 1].push(change);
  }
  return runs;
}
