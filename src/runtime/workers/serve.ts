import { finish } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { Runtime } from '../../wasm/runtime.js';
import { runJob, type TaskArray, type TaskKind } from '../tasks/job.js';
import type { FromWorker, RunMessage, ToWorker } from './messages.js';

/** The worker's side of the pool: it answers each task that this thread is sent, which must be of one of these kinds. */
export function serveTasks(kinds: readonly TaskKind<unknown>[]): void {
  const port = (globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort ??
    globalThis) as unknown as MessagePort;
  const cache = new Map<number, TaskArray>();
  // A worker makes too little garbage to collect a dropped copy soon. Sending it to a closed port frees it at once.
  const closedPort = new MessageChannel().port1;
  closedPort.close();
  let runtime: Runtime;

  const answer = (message: FromWorker, transfer: Transferable[] = []): void => port.postMessage(message, transfer);

  function run({ name, task, buffers: sent, module }: RunMessage): void {
    if (module) runtime = new Runtime(module);
    for (const { key, values } of sent) if (key !== undefined && values) cache.set(key, values);
    const buffers = sent.map((buffer) =>
      buffer.key === undefined ? buffer : { ...buffer, values: cache.get(buffer.key) },
    );
    try {
      const kind = kinds.find((known) => known.name === name);
      if (!kind) throw new Error(`Workers have no task named ${name}.`);
      finish(runJob(runtime, { kind, task, buffers }));
    } catch (error) {
      const code = error instanceof QuantframeError ? error.code : 'TASK_FAILED';
      answer({ kind: 'failed', code, message: (error as Error).message });
      return;
    }
    // Cached arrays stay here, and those in shared memory need no trip.
    const values = buffers.map(({ key, values }) =>
      key === undefined && values?.buffer instanceof ArrayBuffer ? values : undefined,
    );
    answer(
      { kind: 'done', values },
      values.flatMap((array) => (array?.buffer as ArrayBuffer) ?? []),
    );
  }

  function forget(key: number): void {
    const values = cache.get(key);
    if (cache.delete(key)) closedPort.postMessage(0, [values?.buffer as ArrayBuffer]);
  }

  port.addEventListener('message', ({ data }: MessageEvent<ToWorker>) =>
    data.kind === 'run' ? run(data) : forget(data.key),
  );
  answer({ kind: 'ready' });
}
