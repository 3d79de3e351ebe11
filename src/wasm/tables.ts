import type { Kernels } from '../generated/bindings.js';
import { placeBytes, readBytes } from './bytes.js';
import { localRuntime } from './load.js';
import type { Runtime } from './runtime.js';

/** The arrays of a kernel, in the order of its parameters. */
export interface KernelArrays {
  readonly reads?: readonly ArrayBufferView[];
  /** Those that it both reads and writes. */
  readonly updates?: readonly ArrayBufferView[];
  readonly writes?: readonly ArrayBufferView[];
}

/**
 * Runs a kernel of assembly/tables on copies of arrays, and then on numbers. Copying in and out costs a small part of
 * what a loop in JavaScript would.
 */
export function runKernel(name: keyof Kernels, arrays: KernelArrays, ...numbers: number[]): number {
  return runKernelIn(localRuntime(), name, arrays, ...numbers);
}

/** The same for a task, which is given its thread's runtime. */
export function runKernelIn(runtime: Runtime, name: keyof Kernels, arrays: KernelArrays, ...numbers: number[]): number {
  const { reads = [], updates = [], writes = [] } = arrays;
  return runtime.scoped(() => {
    const addresses: number[] = [];
    for (const array of reads) addresses.push(placeBytes(runtime, array));
    for (const array of updates) addresses.push(placeBytes(runtime, array));
    for (const array of writes) addresses.push(runtime.reserve(array.byteLength));
    const result = (runtime.kernel(name) as (...args: unknown[]) => number)(...addresses, ...numbers);
    for (const [i, array] of [...updates, ...writes].entries()) readBytes(runtime, addresses[reads.length + i], array);
    return result;
  });
}

/** Runs a kernel that lists some of `count` rows and gives their number. The list and `count` follow its arrays. */
export function listRows(name: keyof Kernels, arrays: KernelArrays, count: number, ...numbers: number[]): Int32Array {
  const runtime = localRuntime();
  return runtime.scoped(() => {
    const list = runtime.reserve(4 * count);
    const found = runKernel(name, arrays, list, count, ...numbers);
    return runtime.i32.slice(list / 4, list / 4 + found);
  });
}
