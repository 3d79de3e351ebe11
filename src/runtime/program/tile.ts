import { QuantframeError } from '../../errors/error.js';
import { CALL } from '../../generated/bindings.js';
import type { MapOperation } from '../../plan/node.js';
import type { GroupInstruction, Program } from '../../plan/program.js';
import { asBytes, setBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { addressOf, type TileLayout, writeCall } from './call.js';
import { runScript } from './script.js';

/** Only the kernel of recurrences returns anything: whether this has happened. */
const OVERFLOW =
  'A bigint recurrence overflowed 64 bits, or read a number that is not whole and below 2^53. Floats have no such limits.';

/** The code of the error by which a resumed window by duration asks for a larger state. Users never see it. */
export const WINDOW_FULL = 'WINDOW_FULL';

/** A program whose constants are all numbers. */
export interface Runnable extends Program {
  readonly constants: readonly number[];
  /** Computes a map over a tile's rows. A program that has one stays on the calling thread. */
  readonly map?: (operation: MapOperation, inputs: readonly Float64Array[]) => Float64Array;
}

/** The rows that a program's registers hold at one time: some rows of each of some consecutive groups. */
export interface Tile {
  /** The index of its first group. */
  readonly first: number;
  /** How many rows of each of its groups were in earlier tiles. */
  readonly from: number;
  /** How many rows all earlier tiles had. */
  readonly rowsBefore: number;
  /** Where each group begins in a register, and then the number of rows. */
  readonly starts: Int32Array;
}

/** The source and the sink of a program. `index` counts its loads or its stores, and `register` is an address. */
export interface Ports {
  load(runtime: Runtime, index: number, register: number, tile: Tile): void;
  store(runtime: Runtime, index: number, register: number, tile: Tile): void;
}

/** Where kernels' state is kept between tiles. In `memory` it lies from index `at`, one series after another. */
export interface StateStore {
  restore(memory: Float64Array, at: number, first: number, count: number): void;
  save(memory: Float64Array, at: number, first: number, count: number): void;
}

/** State in an array, which has `size` doubles for each series from the one at `offset` on. */
export class ArrayState implements StateStore {
  constructor(
    readonly values: Float64Array,
    readonly size: number,
    readonly offset = 0,
  ) {}

  restore(memory: Float64Array, at: number, first: number, count: number): void {
    copyDoubles(this.values, (first - this.offset) * this.size, memory, at, count * this.size);
  }

  save(memory: Float64Array, at: number, first: number, count: number): void {
    copyDoubles(memory, at, this.values, (first - this.offset) * this.size, count * this.size);
  }
}

/** Copies part of one array into another. Making a view costs as much as copying dozens of values. */
export function copyDoubles(source: Float64Array, from: number, target: Float64Array, to: number, count: number): void {
  if (count > 1024) setBytes(asBytes(target), asBytes(source.subarray(from, from + count)), 8 * to);
  else if (count === source.length) target.set(source, to);
  else if (count > 64) target.set(source.subarray(from, from + count), to);
  else for (let i = 0; i < count; i++) target[to + i] = source[from + i];
}

/** Reserves a tile's registers and state, and writes the program's constants and the groups' bounds. */
export function layOut(runtime: Runtime, program: Runnable, starts: Int32Array, hasState: boolean): TileLayout {
  const { stateSize } = program;
  const groups = starts.length - 1;
  // An odd number of cache lines keeps the same row of two registers out of the same cache set.
  const stride = (((starts[groups] >>> 3) + 2) | 1) * 64;
  const registers = runtime.reserve(stride * program.registers + 16 * program.constants.length + 4 * starts.length);
  const state = hasState ? runtime.reserve(8 * stateSize * groups) : 0;
  const constants = registers + stride * program.registers;
  const bounds = constants + 16 * program.constants.length;
  const { f64, i32 } = runtime;
  for (let i = 0; i < 2 * program.constants.length; i++) f64[constants / 8 + i] = program.constants[i >> 1];
  i32.set(starts, bounds / 4);
  return { registers, stride, constants, bounds, groups, state, stateSize };
}

/** Each state of a recurrence arrives in the last one's register, and moves to its own before the next is brought. */
function deliverOthers(runtime: Runtime, layout: TileLayout, instruction: GroupInstruction, call: number): void {
  const registers = [instruction, ...(instruction.others ?? [])].map(({ out }) => addressOf(layout, out));
  const last = registers.pop() as number;
  const rows = runtime.i32[layout.bounds / 4 + layout.groups];
  for (const [index, register] of registers.entries()) {
    runtime.u8.copyWithin(register, last, last + 8 * rows);
    runtime.kernel('takeResult')(call, index + 1);
    runtime.kernel('leave')(call);
  }
}

/** A later pass has only some of the rows, so each of its results goes straight to its own register. */
function deliverPass(
  runtime: Runtime,
  layout: TileLayout,
  instruction: GroupInstruction,
  outer: number,
  inner: number,
): void {
  for (const [index, { out }] of [instruction, ...(instruction.others ?? [])].entries()) {
    runtime.i32[(outer + CALL.out) >>> 2] = addressOf(layout, out);
    if (index > 0) runtime.kernel('takeResult')(inner, index);
    runtime.kernel('leave')(inner);
  }
}

/** Runs one instruction that sees the groups of a tile. */
export function runGroups(runtime: Runtime, layout: TileLayout, instruction: GroupInstruction): void {
  const top = runtime.stackTop();
  const outer = writeCall(runtime, layout, instruction);
  for (let pass = 0; pass === 0 || runtime.i32[(outer + CALL.nextPass) >>> 2] !== 0; pass++) {
    const inner = runtime.kernel('enter')(outer) >>> 0;
    if (inner === 0) throw new QuantframeError(WINDOW_FULL, 'A window by duration has more rows than its state holds.');
    if (instruction.kind === 'script') runScript(runtime, instruction, inner);
    else if (runtime.kernel(instruction.kernel)(inner)) throw new QuantframeError('INTEGER_OVERFLOW', OVERFLOW);
    if (pass > 0) {
      deliverPass(runtime, layout, instruction, outer, inner);
      continue;
    }
    runtime.kernel('leave')(inner);
    if (instruction.others?.length) deliverOthers(runtime, layout, instruction, inner);
  }
  runtime.release(top);
}

/**
 * Runs a program's instructions over one tile. With `state` its groups continue earlier rows, and the state is saved
 * only if all went well. Without, they must be whole.
 */
export function runTile(runtime: Runtime, program: Runnable, tile: Tile, ports: Ports, state?: StateStore): void {
  const top = runtime.stackTop();
  try {
    const layout = layOut(runtime, program, tile.starts, state !== undefined);
    const rows = tile.starts[layout.groups];
    state?.restore(runtime.f64, layout.state / 8, tile.first, layout.groups);
    for (const instruction of program.instructions) {
      if (instruction.kind === 'row') {
        const { kernel, out, inputs } = instruction;
        const at = (index: number): number => addressOf(layout, index < inputs.length ? inputs[index] : 0);
        runtime.kernel(kernel)(addressOf(layout, out), at(0), at(1), at(2), rows);
      } else if (instruction.kind === 'map') {
        const first = (register: number): number => addressOf(layout, register) / 8;
        const inputs = instruction.inputs.map((input) => runtime.f64.slice(first(input), first(input) + rows));
        const results = program.map?.(instruction, inputs) as Float64Array;
        runtime.f64.set(results, first(instruction.out));
      } else if ('register' in instruction) {
        const register = addressOf(layout, instruction.register);
        if (instruction.kind === 'load') ports.load(runtime, instruction.index, register, tile);
        else ports.store(runtime, instruction.index, register, tile);
      } else runGroups(runtime, layout, instruction);
    }
    state?.save(runtime.f64, layout.state / 8, tile.first, layout.groups);
  } finally {
    runtime.release(top);
  }
}
