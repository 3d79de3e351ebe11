import { QuantframeError } from '../../errors/error.js';
import { Runtime } from '../../wasm/runtime.js';
import { type Job, runJob, type TaskArray, type TaskKind } from '../tasks/job.js';
import type { FromWorker, RunMessage, ToWorker } from './messages.js';

/** The buffers of the typed arrays in plain data, apart from those that threads share. */
function buffersIn(data: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(data)) return data.buffer instanceof ArrayBuffer ? [data.buffer] : [];
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(buffersIn) : [];
}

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

  async function run({ name, task, buffers: sent, module }: RunMessage): Promise<void> {
    if (module) runtime = new Runtime(module);
    for (const { key, values } of sent) if (key !== undefined && values) cache.set(key, values);
    const buffers = sent.map((buffer) =>
      buffer.key === undefined ? buffer : { ...buffer, values: cache.get(buffer.key) },
    );
    let job: Job;
    try {
      const kind = kinds.find((known) => known.name === name);
      if (!kind) throw new Error(`Workers have no task named ${name}.`);
      job = { kind, task, buffers };
      for (const waiting of runJob(runtime, job)) if (waiting) await waiting;
    } catch (error) {
      const code = error instanceof QuantframeError ? error.code : 'TASK_FAILED';
      answer({ kind: 'failed', code, message: (error as Error).message });
      return;
    }
    // Cached arrays stay here, and those in shared memory need no trip.
    const values = buffers.map(({ key, values }) =>
      key === undefined && values?.buffer instanceof ArrayBuffer ? values : undefined,
    );
    answer({ kind: 'done', values, result: job.result }, [...new Set(buffersIn([values, job.result]))]);
  }

  function forget(key: number): void {
    const values = cache.get(key);
    if (cache.delete(key)) closedPort.postMessage(0, [values?.buffer as ArrayBuffer]);
  }

  // The pool matches answers to jobs by their order, so a job that waits holds back the messages after it.
  let previous: Promise<void> = Promise.resolve();
  port.addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
    previous = previous.then(() => (data.kind === 'run' ? run(data) : forget(data.key)));
  });
  answer({ kind: 'ready' });
}
