// The whole program of a worker. The build bundles it into a string.
import { QuantframeError } from '../../errors/error.js';
import { Runtime } from '../../wasm/runtime.js';
import { runCrossTask } from '../tasks/cross-task.js';
import { runJob, type SlotValues } from '../tasks/job.js';
import { runSeriesTask } from '../tasks/series-task.js';
import { runSortTask } from '../tasks/sort-task.js';
import { runWindowTask } from '../tasks/window-task.js';
import type { FromWorker, ToWorker } from './messages.js';

const port = (globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort ??
  globalThis) as unknown as MessagePort;
const kept = new Map<number, SlotValues>();
// A worker makes too little garbage to collect a dropped copy soon. Sending it to a closed port frees it at once.
const bin = new MessageChannel().port1;
bin.close();
const runtimes: Runtime[] = [];
const ROUTINES = { series: runSeriesTask, cross: runCrossTask, sort: runSortTask, window: runWindowTask };

function answer(message: FromWorker, transfer: Transferable[] = []): void {
  port.postMessage(message, transfer);
}

function run({ task, slots: sent, module }: Extract<ToWorker, { kind: 'run' }>): void {
  for (const { key, values } of sent) if (key !== undefined && values) kept.set(key, values);
  const slots = sent.map((slot) => ({ ...slot, values: slot.key === undefined ? slot.values : kept.get(slot.key) }));
  const place = typeof module === 'number' ? module : runtimes.push(new Runtime(module)) - 1;
  try {
    runJob({ task, slots, routine: ROUTINES[task.kind], runtime: () => runtimes[place] });
  } catch (error) {
    const code = error instanceof QuantframeError ? error.code : 'TASK_FAILED';
    answer({ kind: 'failed', code, message: (error as Error).message });
    return;
  }
  // What lies in shared memory is where it belongs already.
  const values = slots.map(({ key, values }) =>
    key === undefined && values?.buffer instanceof ArrayBuffer ? values : undefined,
  );
  answer(
    { kind: 'done', values },
    values.flatMap((array) => (array?.buffer as ArrayBuffer) ?? []),
  );
}

port.addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if (data.kind === 'run') run(data);
  else {
    const values = kept.get(data.key);
    if (kept.delete(data.key)) bin.postMessage(0, [values?.buffer as ArrayBuffer]);
  }
});
answer({ kind: 'ready' });
