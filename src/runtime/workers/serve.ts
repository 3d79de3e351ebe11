import { startCollection, weigh } from '../../data/column-buffers.js';
import { isShared } from '../../data/realms.js';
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
  const closedPort = new MessageChannel().port1;
  closedPort.close();
  let collection: ReturnType<typeof setTimeout> | undefined;
  let runtime: Runtime;

  const answer = (message: FromWorker, transfer: Transferable[] = []): void => port.postMessage(message, transfer);

  async function run({ name, task, buffers: sent, module }: RunMessage): Promise<void> {
    if (module) runtime = new Runtime(module);
    for (const { key, values, inSharedMemory } of sent) {
      if (key !== undefined && values) cache.set(key, values);
      if (inSharedMemory && values && isShared(values.buffer)) weigh(values.buffer);
    }
    const buffers = sent.map((buffer) =>
      buffer.key === undefined ? buffer : { ...buffer, values: cache.get(buffer.key) },
    );
    // Cached arrays stay here, and those that came in shared memory need no trip back.
    const returns = sent.map(({ key, values }) => key === undefined && !(values && isShared(values.buffer)));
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
    const values = buffers.map(({ values }, i) => (returns[i] ? values : undefined));
    answer({ kind: 'done', values, result: job.result }, [...new Set(buffersIn([values, job.result]))]);
  }

  /** A worker makes too little garbage to collect a dropped array soon. Sending a copy to a closed port frees it at once. */
  function forget(key: number): void {
    const buffer = cache.get(key)?.buffer;
    cache.delete(key);
    if (buffer && isShared(buffer)) {
      // A frame's arrays are forgotten together, and one collection serves them all.
      clearTimeout(collection);
      collection = setTimeout(startCollection);
    } else if (buffer) closedPort.postMessage(0, [buffer]);
  }

  // The pool matches answers to jobs by their order, so a job that waits holds back the messages after it.
  let previous: Promise<void> = Promise.resolve();
  port.addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
    previous = previous.then(() => (data.kind === 'run' ? run(data) : forget(data.key)));
  });
  answer({ kind: 'ready' });
}
