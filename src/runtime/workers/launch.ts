import { inThisRealm } from '../../data/realms.js';
import { workerSource, workerStamp } from '../../generated/worker-source.js';
import { host } from '../../wasm/host.js';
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

/** A task makes few objects. Left alone, each worker's young generation grows by tens of megabytes over many queries. */
const resourceLimits = { maxYoungGenerationSizeMb: 4 };

let blobUrl: string | undefined;

/** Starts a worker from the inlined source, so that no bundler has a file to find, or from the configured URL. */
export const launch: Launcher = (onMessage, onDeath) => {
  const { workerUrl } = host;
  const threads = globalThis.process?.getBuiltinModule?.('node:worker_threads');
  if (threads) {
    // The host's flags and preloaded modules are not meant for this program.
    const options = { eval: !workerUrl, workerData: workerStamp, execArgv: [], env: {}, resourceLimits };
    const file = String(workerUrl).startsWith('file:') ? new URL(String(workerUrl)) : workerUrl;
    const worker = new threads.Worker(file ?? workerSource, options);
    worker
      .on('message', (message) => onMessage(inThisRealm(message)))
      .on('error', onDeath)
      .on('exit', (code) => onDeath(`exit code ${code}`));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  }
  const url = workerUrl ?? (blobUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' })));
  const worker = new Worker(url, { name: workerStamp });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message ?? 'it could not be loaded');
  };
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    hold: () => {},
    stop: () => void worker.terminate(),
  };
};
