import type { Runtime } from '../../wasm/runtime.js';
import { arraysOf, type Slot } from './job.js';
import { runSortTask, type SortTask } from './sort-task.js';
import { runWindowTask, type WindowTask } from './window-task.js';

/** As `runFormulaJob`, with two runtimes: that of assembly/tables for a sort, and that of assembly/windows. */
export function runOrderingJob(
  [tables, windows]: Runtime[],
  task: SortTask | WindowTask,
  slots: readonly Slot[],
): void {
  if (task.kind === 'sort') runSortTask(tables, task, arraysOf(slots));
  else windows.scoped(() => runWindowTask(windows, task, slots));
}
