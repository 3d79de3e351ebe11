import { CALL, RUNNING_BYTES, STEP, STEP_BYTES, STEP_KIND } from '../../generated/bindings.js';
import { type GroupInstruction, type Instruction, stateSizeOf } from '../../plan/program.js';
import { Arena } from '../../wasm/arena.js';
import type { Runtime } from '../../wasm/runtime.js';
import { addressOf, type TileLayout, writeCall } from './call.js';
import { layOut, type Runnable, runGroups } from './tile.js';

const ONE_ROW = Int32Array.of(0, 1);
/** The widest summary of assembly/drivers/slide.ts. */
const SUMMARY_BYTES = 80;

type Step = Partial<Record<keyof typeof STEP, number>>;

/** A run of steps, after an instruction that only the host can run. */
interface Continuation {
  readonly instruction: GroupInstruction;
  readonly steps: number;
}

/** The addresses of a machine's parts. */
interface Layout {
  readonly tile: TileLayout;
  readonly inputs: number;
  readonly outputs: number;
  /** A copy of the state as it was before the last row. */
  readonly saved: number;
  readonly stateBytes: number;
  readonly steps: number;
  readonly continuations: readonly Continuation[];
}

/** How assembly/kernels/stream.ts runs an instruction. It leaves to the host those that need more than a ring. */
function kindOf(instruction: GroupInstruction): number {
  if (instruction.kind !== 'series' || instruction.kernel === 'recur' || instruction.gaps === 'omit')
    return STEP_KIND.end;
  if (!instruction.window) return STEP_KIND.scan;
  // A ring gives no result until it is full.
  return instruction.warmUp < instruction.window.rows - 1 ? STEP_KIND.end : STEP_KIND.window;
}

/** The instructions with states of a machine's sizes, and the doubles of them all. A ring is no part of the state. */
function withOwnStates(program: Runnable): [instructions: Instruction[], stateSize: number] {
  let stateSize = 0;
  const instructions = program.instructions.map((instruction) => {
    if (instruction.kind !== 'series') return instruction;
    const stateAt = stateSize;
    stateSize += kindOf(instruction) === STEP_KIND.window ? RUNNING_BYTES / 8 : stateSizeOf(instruction);
    return { ...instruction, stateAt };
  });
  return [instructions, stateSize + (stateSize % 2)];
}

function seriesStep(runtime: Runtime, tile: TileLayout, instruction: GroupInstruction & { kind: 'series' }): Step {
  const call = writeCall(runtime, tile, instruction);
  const step = {
    kind: kindOf(instruction),
    kernel: runtime.tableIndexOf(instruction.kernel),
    out: addressOf(tile, instruction.out),
    call,
    inputs: runtime.i32[(call + CALL.inputs) / 4],
  };
  if (!instruction.window) return step;
  const { rows } = instruction.window;
  const rings = runtime.place(Int32Array.from(instruction.inputs, () => runtime.reserve(16 * rows)));
  const { i32 } = runtime;
  i32[(call + CALL.inputs) / 4] = rings;
  i32[(call + CALL.running) / 4] = i32[(call + CALL.state) / 4];
  i32[(call + CALL.state) / 4] = 0;
  return { ...step, results: runtime.reserve(8 * rows), suffixes: runtime.reserve(SUMMARY_BYTES * rows) };
}

function layOutMachine(runtime: Runtime, program: Runnable, loads: number, stores: number): Layout {
  const [instructions, stateSize] = withOwnStates(program);
  const tile = layOut(runtime, { ...program, stateSize }, ONE_ROW, true);
  const saved = runtime.reserve(8 * stateSize);
  for (const state of [tile.state, saved]) runtime.f64.fill(0, state / 8, state / 8 + stateSize);
  const outputs = runtime.reserve(16 * stores + 8 * loads);
  const inputs = outputs + 16 * stores;
  const steps = runtime.reserve(STEP_BYTES * (instructions.length + 1));

  const stepOf = (instruction: Instruction): Step => {
    if (instruction.kind === 'row') {
      const [a, b = a, c = a] = instruction.inputs.map((input) => addressOf(tile, input));
      const kernel = runtime.tableIndexOf(instruction.kernel);
      return { kind: STEP_KIND.row, kernel, out: addressOf(tile, instruction.out), a, b, c };
    }
    if ('register' in instruction) {
      const register = addressOf(tile, instruction.register);
      if (instruction.kind === 'load')
        return { kind: STEP_KIND.move, out: register, a: inputs + 8 * instruction.index };
      return { kind: STEP_KIND.move, out: outputs + 16 * instruction.index, a: register };
    }
    const isStep = instruction.kind === 'series' && kindOf(instruction) !== STEP_KIND.end;
    return isStep ? seriesStep(runtime, tile, instruction) : { kind: STEP_KIND.end };
  };
  const continuations: Continuation[] = [];
  for (const [index, step] of [...instructions.map(stepOf), { kind: STEP_KIND.end }].entries()) {
    const at = steps + STEP_BYTES * index;
    for (const [field, value] of Object.entries(step)) runtime.i32[(at + STEP[field as keyof Step]) / 4] = value;
    if (step.kind === STEP_KIND.end && index < instructions.length)
      continuations.push({ instruction: instructions[index] as GroupInstruction, steps: at + STEP_BYTES });
  }
  return { tile, inputs, outputs, saved, stateBytes: 8 * stateSize, steps, continuations };
}

/** A program for one series that takes a row at a time, and keeps its state in WebAssembly memory. */
export class RowMachine {
  readonly #arena = Arena.current();
  readonly #runtime = this.#arena.runtime;
  readonly #runSteps = this.#runtime.kernel('runSteps');
  readonly #layout: Layout;

  constructor(program: Runnable, loads: number, stores: number) {
    this.#layout = this.#arena.allocate(this, () => layOutMachine(this.#runtime, program, loads, stores));
  }

  /** Sets the next row's value for one of the program's loads. */
  setInput(index: number, value: number): void {
    this.#runtime.f64[(this.#layout.inputs >>> 3) + index] = value;
  }

  /** The last row's value for one of the program's stores. */
  output(index: number): number {
    return this.#runtime.f64[(this.#layout.outputs >>> 3) + 2 * index];
  }

  /** Takes the inputs as a further row. */
  push(): void {
    this.#run(this.#layout.tile.state, this.#layout.saved);
  }

  /** Takes the inputs in place of the last row. */
  revise(): void {
    this.#run(this.#layout.saved, this.#layout.tile.state);
  }

  #run(from: number, to: number): void {
    const { tile, steps, stateBytes, continuations } = this.#layout;
    const runSteps = this.#runSteps;
    runSteps(steps, from, to, stateBytes);
    for (let i = 0; i < continuations.length; i++) {
      runGroups(this.#runtime, tile, continuations[i].instruction);
      runSteps(continuations[i].steps, 0, 0, 0);
    }
  }
}
