import { CALL, CALL_BYTES, GAPS } from '../../generated/bindings.js';
import type { GroupInstruction, RegisterOrConstant } from '../../plan/program.js';
import type { Runtime } from '../../wasm/runtime.js';

/** Drivers read this many arguments, whether or not the kernel has them. */
const LEAST_ARGS = 3;

/** Where the parts of a tile are in scratch memory. */
export interface TileLayout {
  /** The first register, and the bytes from one to the next. */
  readonly registers: number;
  readonly stride: number;
  readonly constants: number;
  /** Each group's first row, and then the number of rows. */
  readonly bounds: number;
  readonly groups: number;
  /** The first group's state or 0, and the doubles from one group's to the next. */
  readonly state: number;
  readonly stateSize: number;
}

/** An operand as a kernel takes it. That of a constant is odd: see assembly/drivers/rows.ts. */
export function addressOf({ registers, stride, constants }: TileLayout, operand: RegisterOrConstant): number {
  return operand >= 0 ? registers + stride * operand : constants + 16 * ~operand + 1;
}

const NO_ARGS: readonly number[] = [];

/** The address of a new call of an instruction over a tile. */
export function writeCall(runtime: Runtime, layout: TileLayout, instruction: GroupInstruction): number {
  const { kind, inputs, args = NO_ARGS, others } = instruction;
  const masked = kind !== 'cross' && instruction.masked ? 1 : 0;
  const resets = (kind !== 'cross' && instruction.resets) || 0;
  const argsAt = 8 * Math.ceil(CALL_BYTES / 8);
  const inputsAt = argsAt + 8 * Math.max(args.length, LEAST_ARGS);
  const resultsAt = inputsAt + 4 * inputs.length;
  const call = runtime.reserve(resultsAt + (others ? 4 * (1 + others.length) : 0));
  const { i32, f64 } = runtime;
  const at = call / 4;
  for (let i = 0; i < inputsAt / 4; i++) i32[at + i] = 0;
  for (let i = 0; i < args.length; i++) f64[(call + argsAt) / 8 + i] = args[i];
  for (let i = 0; i < inputs.length; i++) i32[at + inputsAt / 4 + i] = addressOf(layout, inputs[i]);
  i32[(call + CALL.out) >>> 2] = addressOf(layout, (others?.at(-1) ?? instruction).out);
  i32[(call + CALL.inputs) >>> 2] = call + inputsAt;
  i32[(call + CALL.arity) >>> 2] =
    kind === 'cross' ? inputs.length - (instruction.keyed ? 1 : 0) : inputs.length - masked - resets;
  i32[(call + CALL.begins) >>> 2] = layout.bounds;
  i32[(call + CALL.ends) >>> 2] = layout.bounds + 4;
  i32[(call + CALL.groups) >>> 2] = layout.groups;
  i32[(call + CALL.args) >>> 2] = call + argsAt;
  if (kind === 'cross' && instruction.keyed)
    i32[(call + CALL.keys) >>> 2] = addressOf(layout, inputs[inputs.length - 1]);
  i32[(call + CALL.masked) >>> 2] = masked;
  i32[(call + CALL.gaps) >>> 2] = GAPS[kind === 'script' ? 'skip' : (instruction.gaps ?? 'skip')];
  i32[(call + CALL.resets) >>> 2] = resets;
  f64[(call + CALL.duration) >>> 3] = (kind === 'series' ? instruction.window?.duration : undefined) ?? -1;
  if (kind !== 'series') return call;
  i32[(call + CALL.stateSize) >>> 2] = instruction.stateSize;
  i32[(call + CALL.window) >>> 2] = instruction.window?.rows ?? 0;
  i32[(call + CALL.minPeriods) >>> 2] = instruction.window?.minPeriods ?? 0;
  i32[(call + CALL.burnIn) >>> 2] = instruction.burnIn ?? 0;
  i32[(call + CALL.state) >>> 2] = layout.state && layout.state + 8 * instruction.stateAt;
  i32[(call + CALL.stride) >>> 2] = 8 * layout.stateSize;
  if (!others) return call;
  i32[(call + CALL.resultCount) >>> 2] = 1 + others.length;
  i32[(call + CALL.results) >>> 2] = call + resultsAt;
  for (let i = 0; i <= others.length; i++) i32[at + resultsAt / 4 + i] = (others[i - 1] ?? instruction).result ?? 0;
  return call;
}
