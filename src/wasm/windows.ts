import { windowBinary } from '../generated/window-binary.js';
import { moduleOf, runtimeFor } from './load.js';
import type { Runtime } from './runtime.js';

/** The calling thread's runtime for the kernels of assembly/windows. */
export const windowRuntime: () => Runtime = /* @__PURE__ */ runtimeFor(() => moduleOf(windowBinary));
