import {
  CALL,
  type RowKernel,
  RUNNING_BYTES,
  SHORTCUT,
  STEP,
  STEP_BYTES,
  STEP_KIND,
  STREAM_HEADER,
  STREAM_HEADER_BYTES,
} from '../../generated/bindings.js';
import { type GroupInstruction, type Instruction, stateSizeOf } from '../../plan/program.js';
import { Arena } from '../../wasm/arena.js';
import type { Runtime } from '../../wasm/runtime.js';
import { addressOf, type TileLayout, writeCall } from './call.js';
import { layOut, type Runnable } from './tile.js';

const ONE_ROW = Int32Array.of(0, 1);
/** The most values in a row: a bar's four prices. */
const ROW_VALUES = 4;
const REGISTER_BYTES = 16;
/** The widest summary of assembly/drivers/slide.ts. */
const SUMMARY_BYTES = 80;

/** A stream has no maps or scripts. */
type Computation = Extract<Instruction, { kind: 'row' | 'series' | 'cross' }>;
type Step = Partial<Record<keyof typeof STEP, number>>;

/** The addresses of a machine's parts. */
interface Layout {
  readonly header: number;
  /** For each of the program's stores, its register. */
  readonly outputs: readonly number[];
}

/** How assembly/kernels/stream.ts runs an instruction. */
function kindOf(instruction: GroupInstruction): number {
  if (instruction.kind !== 'series' || instruction.gaps === 'omit') return STEP_KIND.entered;
  if (!instruction.window) return instruction.kernel === 'recur' ? STEP_KIND.recurrence : STEP_KIND.scan;
  // A ring gives no result until it is full.
  if (instruction.warmUp < instruction.window.rows - 1) return STEP_KIND.entered;
  return instruction.kernel === 'shift' ? STEP_KIND.lag : STEP_KIND.window;
}

const hasRing = (instruction: GroupInstruction): boolean => kindOf(instruction) >= STEP_KIND.window;

/** The program as it is for a series of at most so many rows, where a ring that cannot fill is just a missing value. */
export function withinRows(program: Runnable, rows: number): Runnable {
  let { stateSize } = program;
  const instructions = program.instructions.map((instruction): Instruction => {
    if (instruction.kind !== 'series' || !hasRing(instruction) || (instruction.window?.rows ?? 0) <= rows)
      return instruction;
    stateSize -= instruction.stateSize;
    return { kind: 'row', kernel: 'copy', out: instruction.out, inputs: [~program.constants.length] };
  });
  return { ...program, instructions, constants: [...program.constants, Number.NaN], stateSize };
}

/**
 * The instructions without their loads and stores, and the register of each store. No register is used twice, so a row's
 * values and results stay where they are. Each result lies after its operands, and a kernel may write past it.
 */
function withOwnRegisters(
  program: Runnable,
  reads: readonly number[],
): [Computation[], stored: number[], count: number] {
  const renamed: number[] = [];
  const stored: number[] = [];
  let count = ROW_VALUES;
  const claim = <Result extends { out: number }>(result: Result): Result => {
    renamed[result.out] = count;
    return { ...result, out: count++ };
  };
  const computations: Computation[] = [];
  for (const instruction of program.instructions) {
    if (!('register' in instruction)) {
      const inputs = instruction.inputs.map((input) => renamed[input] ?? input);
      const others = 'others' in instruction ? instruction.others : undefined;
      computations.push({ ...claim(instruction), inputs, others: others?.map(claim) } as Computation);
    } else if (instruction.kind === 'load') renamed[instruction.register] = reads[instruction.index];
    else stored[instruction.index] = renamed[instruction.register];
  }
  return [computations, stored, count];
}

/** The instructions with states of a machine's sizes, and the doubles of them all. A ring is no part of the state. */
function withOwnStates(computations: readonly Computation[]): [instructions: Computation[], stateSize: number] {
  let stateSize = 0;
  const instructions = computations.map((instruction) => {
    if (instruction.kind !== 'series') return instruction;
    const stateAt = stateSize;
    stateSize += hasRing(instruction) ? RUNNING_BYTES / 8 : stateSizeOf(instruction);
    return { ...instruction, stateAt };
  });
  return [instructions, stateSize + (stateSize % 2)];
}

/** Sets some 32-bit fields of a structure, given the offsets of them all. */
function writeFields<Offsets>(
  runtime: Runtime,
  address: number,
  offsets: Record<keyof Offsets, number> & Offsets,
  values: NoInfer<Partial<Record<keyof Offsets, number>>>,
): void {
  for (const field in values) runtime.i32[(address + offsets[field]) / 4] = values[field] as number;
}

function rowStep(runtime: Runtime, tile: TileLayout, instruction: Instruction & { kind: 'row' }): Step {
  const out = addressOf(tile, instruction.out);
  const [a, b = a, c = a] = instruction.inputs.map((input) => addressOf(tile, input));
  const shortcut = (SHORTCUT as Partial<Record<RowKernel, number>>)[instruction.kernel];
  if (shortcut === undefined)
    return { kind: STEP_KIND.row, kernel: runtime.tableIndexOf(instruction.kernel), out, a, b, c };
  // A shortcut reads one vector, so a constant needs no mark.
  return { kind: STEP_KIND.shortcut, kernel: shortcut, out, a: a & ~1, b: b & ~1, c: c & ~1 };
}

function groupStep(runtime: Runtime, tile: TileLayout, instruction: Computation & GroupInstruction): Step {
  const call = writeCall(runtime, tile, instruction);
  const out = addressOf(tile, instruction.out);
  const kind = kindOf(instruction);
  const kernel = runtime.tableIndexOf(kind === STEP_KIND.recurrence ? 'recurOnRow' : instruction.kernel);
  const step = { kind, kernel, out, call, inputs: runtime.i32[(call + CALL.inputs) / 4] };
  if (kind === STEP_KIND.recurrence) {
    const results = [instruction, ...(instruction.others ?? [])].map((result) => addressOf(tile, result.out));
    const spares = runtime.place(Int32Array.from(results));
    writeFields(runtime, call, CALL, { out, spares });
    runtime.kernel('openRecurrence')(call);
  }
  if (instruction.kind !== 'series' || !instruction.window || !hasRing(instruction)) return step;
  const { rows } = instruction.window;
  const rings = runtime.place(Int32Array.from(instruction.inputs, () => runtime.reserve(16 * rows)));
  writeFields(runtime, call, CALL, { inputs: rings, running: tile.state + 8 * instruction.stateAt, state: 0 });
  if (kind === STEP_KIND.lag) return step;
  return { ...step, results: runtime.reserve(8 * rows), suffixes: runtime.reserve(SUMMARY_BYTES * rows) };
}

function layOutMachine(runtime: Runtime, program: Runnable, reads: readonly number[]): Layout {
  const [computations, stored, count] = withOwnRegisters(program, reads);
  const [instructions, stateSize] = withOwnStates(computations);
  const tile: TileLayout = {
    ...layOut(runtime, { ...program, registers: 0, stateSize }, ONE_ROW, true),
    registers: runtime.reserve(REGISTER_BYTES * count),
    stride: REGISTER_BYTES,
  };
  const saved = runtime.reserve(8 * stateSize);
  for (const state of [tile.state, saved]) runtime.f64.fill(0, state / 8, state / 8 + stateSize);
  const outputs = stored.map((register) => addressOf(tile, register));
  const header = runtime.reserve(STREAM_HEADER_BYTES + STEP_BYTES * (instructions.length + 1));
  writeFields(runtime, header, STREAM_HEADER, {
    inputs: tile.registers,
    state: tile.state,
    saved,
    stateBytes: 8 * stateSize,
  });
  const steps = instructions.map((instruction) =>
    instruction.kind === 'row' ? rowStep(runtime, tile, instruction) : groupStep(runtime, tile, instruction),
  );
  for (const [index, step] of [...steps, { kind: STEP_KIND.end, a: outputs[0] }].entries())
    writeFields(runtime, header + STREAM_HEADER_BYTES + STEP_BYTES * index, STEP, step);
  return { header, outputs };
}

/** A program for one series that takes a row at a time, and keeps its state in WebAssembly memory. */
export class RowMachine {
  readonly #arena = Arena.current();
  readonly #runtime = this.#arena.runtime;
  readonly #takeRow = this.#runtime.kernel('takeRow');
  readonly #layout: Layout;

  /** `reads` has the position in a row of each of the program's loads. */
  constructor(program: Runnable, reads: readonly number[]) {
    this.#layout = this.#arena.allocate(this, () => layOutMachine(this.#runtime, program, reads));
  }

  /** The last row's value for one of the program's stores. */
  output(index: number): number {
    return this.#runtime.f64[this.#layout.outputs[index] >>> 3];
  }

  /** Takes a further row, or one that `revises` the last, and gives its first output. */
  take(revises: boolean, a: number, b: number, c: number, d: number): number {
    const takeRow = this.#takeRow;
    return takeRow(this.#layout.header, revises ? 1 : 0, a, b, c, d);
  }
}
