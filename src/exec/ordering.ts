// What a DataFrame's sort and window tasks need on the calling thread. An engine's queries never load it.
import { orderingBinary } from '../generated/ordering-binary.js';
import { moduleOf, runtimeFor } from '../wasm/load.js';
import type { Runtime } from '../wasm/runtime.js';

export { runOrderingJob } from './tasks/ordering-job.js';

let module: object | undefined;

/** The compiled kernels of those tasks. */
export function orderingModule(): object {
  module ??= moduleOf(orderingBinary);
  return module;
}

/** The calling thread's runtime for them. */
export const orderingRuntime: () => Runtime = runtimeFor(orderingModule);
