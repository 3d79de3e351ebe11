import { QuantframeError } from '../../errors/error.js';
import type { MapOperation } from '../../plan/node.js';
import type { Instruction, Program } from '../../plan/program.js';
import type { Runtime } from '../../wasm/runtime.js';
import { addressOf, type Layout, writeCall } from './call.js';
import { runScript } from './script.js';

/** The rows that a tile should have: enough to amortise a call, and few enough for its registers to stay in cache. */
export const TILE_ROWS = 16_384;
/** The most that it grows to for the sake of a recurrence's lanes. */
const MOST_ROWS = 24_576;

/** Only the kernel of recurrences returns anything: whether this has happened. */
const OVERFLOW =
  'A bigint recurrence overflowed 64 bits, or read a number that is not whole and below 2^53. Floats have no such limits.';

/** A program whose constants are all numbers. */
export interface Runnable extends Program {
  readonly constants: readonly number[];
  /** Computes a map over a tile's rows. A program that has one stays on the calling thread. */
  readonly map?: (operation: MapOperation, inputs: readonly Float64Array[]) => Float64Array;
}

/** Moves one of a program's columns between a register's address and wherever the column lives. */
export type Mover = (kind: 'load' | 'store', index: number, address: number) => void;

/** How many rows of each series a tile takes, when there are so many series. Longer ones go in slices, to fit in cache. */
export function sliceOf({ lanes, leastRows }: Program, series: number): number {
  return Math.max(lanes > 1 ? Math.floor(MOST_ROWS / Math.min(lanes, series)) : TILE_ROWS, leastRows);
}

function runGroups(runtime: Runtime, layout: Layout, instruction: Extract<Instruction, { stateAt: number }>): void {
  const position = runtime.mark();
  const outer = writeCall(runtime, layout, instruction);
  const inner = instruction.kind === 'series' && instruction.seesGaps ? outer : runtime.kernel('enter')(outer) >>> 0;
  if (instruction.kind === 'script') runScript(runtime, instruction, inner);
  else if (runtime.kernel(instruction.kernel)(inner)) throw new QuantframeError('INTEGER_OVERFLOW', OVERFLOW);
  runtime.kernel('leave')(inner);
  runtime.release(position);
}

/**
 * Runs a program over one tile. `starts` has each group's first row, and then the number of rows. `state` is the
 * address of the first group's state, or 0 if all groups are whole and none will be resumed.
 */
export function runTile(runtime: Runtime, program: Runnable, starts: Int32Array, state: number, move: Mover): void {
  const rows = starts[starts.length - 1];
  // An odd number of cache lines keeps the same row of two registers out of the same cache set.
  const stride = (((rows >>> 3) + 2) | 1) * 64;
  const position = runtime.mark();
  try {
    const registers = runtime.reserve(stride * program.registers + 16 * program.constants.length + 4 * starts.length);
    const constants = registers + stride * program.registers;
    const bounds = constants + 16 * program.constants.length;
    const { f64, i32 } = runtime;
    for (let i = 0; i < 2 * program.constants.length; i++) f64[constants / 8 + i] = program.constants[i >> 1];
    for (let i = 0; i < starts.length; i++) i32[bounds / 4 + i] = starts[i];
    const layout = {
      registers,
      stride,
      constants,
      bounds,
      groups: starts.length - 1,
      state,
      stateSize: program.stateSize,
    };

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
      } else if ('register' in instruction)
        move(instruction.kind, instruction.index, addressOf(layout, instruction.register));
      else runGroups(runtime, layout, instruction);
    }
  } finally {
    runtime.release(position);
  }
}
