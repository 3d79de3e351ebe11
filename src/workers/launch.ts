import { workerSource } from '../generated/worker-source.js';
import type { FromWorker, ToWorker } from './messages.js';

/** A running worker, in Node or in a browser. */
export interface Thread {
  post(message: ToWorker, transfer?: ArrayBuffer[]): void;
  /** Whether the worker keeps a Node process alive. */
  hold(busy: boolean): void;
  stop(): Promise<unknown> | undefined;
}

/** Starts a worker. It may throw, or call `onDeath`, if the host forbids them. */
export type Launcher = (onMessage: (message: FromWorker) => void, onDeath: (cause: unknown) => void) => Thread;

let blobUrl: string | undefined;

/** Starts a worker from the inlined source, so that no bundler has a file to find. */
export const launch: Launcher = (onMessage, onDeath) => {
  const threads = globalThis.process?.getBuiltinModule?.('node:worker_threads');
  if (threads) {
    // The host's flags and preloaded modules are not meant for this program.
    const worker = new threads.Worker(workerSource, { eval: true, execArgv: [], env: {} });
    worker
      .on('message', onMessage)
      .on('error', onDeath)
      .on('exit', (code) => onDeath(`exit code ${code}`));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  }
  blobUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const worker = new Worker(blobUrl);
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message);
  };
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    hold: () => {},
    stop: () => void worker.terminate(),
  };
};

/** How many threads the machine can run at once. */
export function availableThreads(): number {
  const os = globalThis.process?.getBuiltinModule?.('node:os');
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}
