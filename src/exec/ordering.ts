// What a DataFrame's sort and window tasks need on the calling thread. An engine's queries never load it.

import { orderingBinary } from '../generated/ordering-binary.js';
import { moduleOf, runtimeFor } from '../wasm/load.js';
import type { Runtime } from '../wasm/runtime.js';
import { tableRuntime } from '../wasm/tables.js';

export { runOrderingJob } from './tasks/ordering-job.js';

const windowRuntime = runtimeFor(() => moduleOf(orderingBinary));

/** The calling thread's runtimes for those tasks. */
export const orderingRuntimes = (): Runtime[] => [tableRuntime(), windowRuntime()];
