import type { Runtime } from '../../wasm/runtime.js';

/** The 32-bit fields of `Call` in assembly/drivers/call.ts, by position. */
export const CALL = {
  out: 0,
  inputs: 1,
  arity: 2,
  begins: 3,
  ends: 4,
  groups: 5,
  args: 6,
  state: 7,
  stride: 8,
  window: 9,
  keys: 10,
} as const;

const FIELDS = 14;
/** Drivers read this many arguments, whether or not the kernel has them. */
const LEAST_ARGS = 3;

/** The address of a new call with these input addresses and arguments. Its other fields are zero. */
export function writeCall(runtime: Runtime, inputs: readonly number[], args: readonly number[]): number {
  const argsAt = 4 * FIELDS;
  const inputsAt = argsAt + 8 * Math.max(args.length, LEAST_ARGS);
  const call = runtime.reserve(inputsAt + 4 * inputs.length);
  const { i32, f64 } = runtime;
  for (let i = 0; i < inputsAt / 4; i++) i32[call / 4 + i] = 0;
  for (let i = 0; i < args.length; i++) f64[(call + argsAt) / 8 + i] = args[i];
  for (let i = 0; i < inputs.length; i++) i32[(call + inputsAt) / 4 + i] = inputs[i];
  i32[call / 4 + CALL.inputs] = call + inputsAt;
  i32[call / 4 + CALL.arity] = inputs.length;
  i32[call / 4 + CALL.args] = call + argsAt;
  return call;
}
