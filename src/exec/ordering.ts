// What a DataFrame's sort and window tasks need on the calling thread. An engine's queries never load it.
import { orderingBinary } from '../generated/ordering-binary.js';
import { moduleOf } from '../wasm/load.js';
import { Runtime } from '../wasm/runtime.js';

export { runOrderingJob } from './tasks/ordering-job.js';

let module: object | undefined;
let runtime: Runtime | undefined;

/** The compiled kernels of those tasks. */
export function orderingModule(): object {
  module ??= moduleOf(orderingBinary);
  return module;
}

/** The calling thread's runtime for them, which is made on first use. */
export function orderingRuntime(): Runtime {
  runtime ??= new Runtime(orderingModule());
  return runtime;
}
