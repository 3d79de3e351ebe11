// The arguments of the `recur` kernel, which assembly/recurrence/machine.ts reads: a header, the input of each loaded
// tile, each state's initial values, and the instructions. An operand is two numbers, a place and a value.
import { localRuntime } from '../../wasm/load.js';
import type { Step } from '../node.js';

/** A place from 0 up is a tile, whose value is the number of rows back. For an initial value it is an input. */
const [CONSTANT, INTEGER, REGISTER] = [-1, -2, -3];

/** A recurrence on doubles gives doubles. One on integers gives the nearest double, or else the low 32 bits. */
const OUTPUTS = ['double', 'nearest', 'low'] as const;

export type Output = (typeof OUTPUTS)[number];

const SHORTCUTS = ['plus', 'minus', 'times', 'divide', 'least', 'greatest', 'below', 'atMost', 'ifElse'];

type Operand = readonly [place: number, value: number];

/** A term of a linear step. */
export interface Weighted {
  readonly weight: Step;
  readonly previous: Step;
}

/** A recurrence whose steps have been split from what does not depend on PREV. */
export interface System {
  /** For each state, its value on each of the first rows. */
  readonly initial: readonly (readonly Step[])[];
  /** For each state, its value on every later row. With `terms`, it is what is added to them. */
  readonly steps: readonly Step[];
  readonly terms?: readonly Weighted[];
  /** The steps that depend on PREV, in an order in which they can run. */
  readonly looped: readonly Step[];
  /** The inputs whose gaps are the recurrence's gaps. */
  readonly guards: readonly Step[];
  readonly result: number;
  readonly output: Output;
}

/** The kernel's inputs and arguments. */
export function encode(system: System): { inputs: Step[]; args: number[] } {
  const { steps, terms, guards } = system;
  const inputs = [...guards];
  const loads: number[] = [];
  const positionIn = <T>(list: T[], item: T): number =>
    list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
  const constantOf = (step: Step): Operand | undefined =>
    step.kind === 'constant' && typeof step.value === 'number'
      ? [step.type.kind === 'bigint' ? INTEGER : CONSTANT, step.value]
      : undefined;
  const computed = new Map<Step, Operand>();
  const operandOf = (step: Step): Operand =>
    step.kind === 'previous'
      ? [step.state, step.lag]
      : (computed.get(step) ?? constantOf(step) ?? [steps.length + positionIn(loads, positionIn(inputs, step)), 0]);

  const code: number[][] = [];
  const emit = (kernel: string, out: Operand, operands: readonly Step[]): void => {
    const [a, b = a, c = a] = operands.map(operandOf);
    code.push([localRuntime().placeOf(kernel), SHORTCUTS.indexOf(kernel), ...out, ...a, ...b, ...c]);
  };
  let registers = 0;
  if (terms) for (const { weight, previous } of terms) emit('times', [0, 0], [weight, previous, steps[0]]);
  else {
    for (const step of system.looped) {
      if (step.kind !== 'row') continue;
      const out: Operand = steps.includes(step) ? [steps.indexOf(step), 0] : [REGISTER, registers++];
      const [a, b] = step.inputs;
      if (step.kernel === 'power' && b.kind === 'constant' && b.value === 2) emit('times', out, [a, a]);
      else emit(step.kernel, out, step.inputs);
      computed.set(step, out);
    }
    for (const [state, step] of steps.entries())
      if (computed.get(step)?.[0] !== state) emit('copy', [state, 0], [step]);
  }
  const initial = system.initial.flat().flatMap((step) => constantOf(step) ?? [positionIn(inputs, step), 0]);
  const counts = [system.initial[0].length, steps.length, loads.length, registers, code.length, guards.length];
  const header = [...counts, system.result, terms ? 1 : 0, OUTPUTS.indexOf(system.output)];
  return { inputs, args: [...header, ...loads, ...initial, ...code.flat()] };
}
