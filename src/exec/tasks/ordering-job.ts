import type { Runtime } from '../../wasm/runtime.js';
import { arraysOf, type Slot } from './job.js';
import { runSortTask, type SortTask } from './sort-task.js';
import { runWindowTask, type WindowTask } from './window-task.js';

/** As `runFormulaJob`, with the kernels of assembly/ordering.ts and assembly/windows. */
export function runOrderingJob(runtime: Runtime, task: SortTask | WindowTask, slots: readonly Slot[]): void {
  runtime.scoped(() =>
    task.kind === 'sort' ? runSortTask(runtime, task, arraysOf(slots)) : runWindowTask(runtime, task, slots),
  );
}
