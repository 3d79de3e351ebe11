import { needsWholeSeries, type Operation, type Step, stepsOf } from './node.js';

/** A register from 0 up, which holds a tile of one column, or the constant with index `~operand`. */
export type Operand = number;

/** An operation that sees the groups of a tile. */
export type GroupOperation = Extract<Operation, { kind: 'series' | 'cross' | 'script' }>;

/** One thing to do to a tile. */
export type Instruction =
  | { readonly kind: 'load' | 'store'; readonly index: number; readonly register: number }
  | { readonly kind: 'row'; readonly kernel: string; readonly out: number; readonly inputs: readonly Operand[] }
  | (GroupOperation & {
      readonly out: number;
      readonly inputs: readonly number[];
      /** Where its own state begins within the state of a series, in doubles. */
      readonly stateAt: number;
    });

/** A stage as plain data, ready for any thread unless it has a script. */
export interface Program {
  readonly instructions: readonly Instruction[];
  readonly registers: number;
  readonly constants: readonly (number | string)[];
  /** The doubles of state that each series needs if it is to be resumed. */
  readonly stateSize: number;
  /** How many rows of a series one tile should hold, at least. Infinity if all of them. */
  readonly leastRows: number;
  /** How many series a tile should have side by side. */
  readonly lanes: number;
}

function stateSizeOf(step: Step): number {
  if (step.kind !== 'series') return 0;
  return step.window ? 1 + step.inputs.length * (step.window - 1) : (step.state ?? 0);
}

/** Orders the steps from `reads` to `writes`, reusing each register as soon as its value is dead, to stay in cache. */
export function compile(reads: readonly Step[], writes: readonly Step[]): Program {
  const readIndex = new Map(reads.map((step, index) => [step, index]));
  const writeIndex = new Map(writes.map((step, index) => [step, index]));
  const steps = stepsOf(writes, (step) => readIndex.has(step));
  const lastUser = new Map<Step, Step>();
  for (const step of steps) if (!readIndex.has(step)) for (const input of step.inputs) lastUser.set(input, step);

  const instructions: Instruction[] = [];
  const constants: (number | string)[] = [];
  const operands = new Map<Step, Operand>();
  const free: number[] = [];
  let [registers, stateSize, leastRows] = [0, 0, 0];
  const claim = (): number => free.pop() ?? registers++;
  const inRegister = (operand: Operand): number => {
    if (operand >= 0) return operand;
    const out = claim();
    instructions.push({ kind: 'row', kernel: 'copy', out, inputs: [operand] });
    return out;
  };
  const operandOf = (step: Step): Operand => {
    const index = readIndex.get(step);
    if (index !== undefined && !operands.has(step)) {
      const register = claim();
      operands.set(step, register);
      instructions.push({ kind: 'load', index, register });
    }
    return operands.get(step) as Operand;
  };

  for (const step of steps) {
    if (step.kind === 'constant') operands.set(step, ~(constants.push(step.value) - 1));
    else if (!readIndex.has(step) && step.kind !== 'column' && step.kind !== 'members') {
      const given = step.inputs.map(operandOf);
      const inputs = step.kind === 'row' ? given : given.map(inRegister);
      const dead = new Set(inputs.filter((r, i) => r >= 0 && (given[i] < 0 || lastUser.get(step.inputs[i]) === step)));
      // Only a row kernel may write over its own input.
      if (step.kind === 'row') free.push(...dead);
      const out = claim();
      if (step.kind !== 'row') free.push(...dead);
      operands.set(step, out);
      const { id: _id, type: _type, label: _label, ...operation } = step;
      instructions.push({ ...operation, out, inputs, stateAt: stateSize } as Instruction);
      stateSize += stateSizeOf(step);
      // A window kernel goes over up to two windows of old rows each time that it resumes.
      const wanted = needsWholeSeries(step) ? Infinity : step.kind === 'series' ? 16 * (step.window ?? 0) : 0;
      leastRows = Math.max(leastRows, wanted);
    }
    const index = writeIndex.get(step);
    if (index === undefined) continue;
    const register = inRegister(operandOf(step));
    instructions.push({ kind: 'store', index, register });
    if (step.kind === 'constant' || !lastUser.has(step)) free.push(register);
  }
  const lanes = instructions.reduce((most, next) => Math.max(most, (next.kind === 'series' && next.lanes) || 0), 1);
  return { instructions, registers, constants, stateSize, leastRows, lanes };
}
