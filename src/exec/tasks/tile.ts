import { QuantframeError } from '../../errors/error.js';
import type { Instruction, Program } from '../../plan/program.js';
import type { Runtime } from '../../wasm/runtime.js';
import { CALL, writeCall } from './call.js';
import { runScript } from './script.js';

/** The rows that a tile should have: enough to amortise a call, and few enough for its registers to stay in cache. */
export const TILE_ROWS = 8192;

/** Only the kernel of recurrences returns anything: whether this has happened. */
const OVERFLOW =
  'A bigint recurrence overflowed 64 bits, or read a number that is not whole and below 2^53. Floats have no such limits.';

/** A program whose constants are all numbers. */
export interface Runnable extends Program {
  readonly constants: readonly number[];
}

/** Moves one of a program's columns between a register's address and wherever the column lives. */
export type Mover = (kind: 'load' | 'store', index: number, address: number) => void;

/**
 * Runs a program over one tile. `starts` has each group's first row, and then the number of rows. `state` is the
 * address of the first group's state, or 0 if all groups are whole and none will be resumed.
 */
export function runTile(runtime: Runtime, program: Runnable, starts: Int32Array, state: number, move: Mover): void {
  const rows = starts[starts.length - 1];
  // An odd number of cache lines keeps the same row of two registers out of the same cache set.
  const stride = (((rows >>> 3) + 2) | 1) * 64;
  runtime.scoped(() => {
    const registers = runtime.reserve(stride * program.registers + 16 * program.constants.length);
    const constants = registers + stride * program.registers;
    const bounds = runtime.place(starts);
    for (const [i, value] of program.constants.entries())
      runtime.f64.fill(value, constants / 8 + 2 * i, constants / 8 + 2 * i + 2);
    const addressOf = (operand = 0): number =>
      operand >= 0 ? registers + stride * operand : constants + 16 * ~operand + 1;

    const runGroups = (instruction: Extract<Instruction, { stateAt: number }>): void => {
      const inputs = instruction.inputs.map((operand) => addressOf(operand));
      const keys = instruction.kind === 'cross' && inputs.length > 1 ? (inputs.pop() as number) : 0;
      const outer = writeCall(runtime, inputs, instruction.args ?? []);
      const fields = runtime.i32;
      fields[outer / 4 + CALL.out] = addressOf(instruction.out);
      fields[outer / 4 + CALL.begins] = bounds;
      fields[outer / 4 + CALL.ends] = bounds + 4;
      fields[outer / 4 + CALL.groups] = starts.length - 1;
      fields[outer / 4 + CALL.keys] = keys;
      if (instruction.kind === 'series') {
        fields[outer / 4 + CALL.window] = instruction.window ?? 0;
        fields[outer / 4 + CALL.state] = state && state + 8 * instruction.stateAt;
        fields[outer / 4 + CALL.stride] = 8 * program.stateSize;
      }
      const inner =
        instruction.kind === 'series' && instruction.seesGaps ? outer : runtime.kernel('enter')(outer) >>> 0;
      if (instruction.kind === 'script') runScript(runtime, instruction, inner);
      else if (runtime.kernel(instruction.kernel)(inner)) throw new QuantframeError('INTEGER_OVERFLOW', OVERFLOW);
      runtime.kernel('leave')(inner);
    };

    for (const instruction of program.instructions) {
      if ('register' in instruction) move(instruction.kind, instruction.index, addressOf(instruction.register));
      else if (instruction.kind === 'row') {
        const { kernel, out, inputs } = instruction;
        runtime.kernel(kernel)(addressOf(out), addressOf(inputs[0]), addressOf(inputs[1]), addressOf(inputs[2]), rows);
      } else runtime.scoped(() => runGroups(instruction));
    }
  });
}
