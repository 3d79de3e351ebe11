// The arguments of the `recur` kernel, which assembly/recurrence/machine.ts reads: a header, the input of each loaded
// tile, each state's initial values, and the instructions. An operand is two numbers, a place and a value.
import { localRuntime } from '../../wasm/load.js';
import type { PlanNode } from '../node.js';

/** A place from 0 up is a tile, whose value is the number of rows back. For an initial value it is an input. */
const [CONSTANT, INTEGER, REGISTER] = [-1, -2, -3];

/** A recurrence on doubles gives doubles. One on integers gives the nearest double, or else the low 32 bits. */
const OUTPUTS = ['double', 'nearest', 'low'] as const;

export type Output = (typeof OUTPUTS)[number];

const SHORTCUTS = ['plus', 'minus', 'times', 'divide', 'least', 'greatest', 'below', 'atMost', 'ifElse'];

type Operand = readonly [place: number, value: number];

/** A term of a linear step. */
export interface Weighted {
  readonly weight: PlanNode;
  readonly previous: PlanNode;
}

/** A recurrence whose steps have been split from what does not depend on PREV. */
export interface System {
  /** For each state, its value on each of the first rows. */
  readonly initial: readonly (readonly PlanNode[])[];
  /** For each state, its value on every later row. With `terms`, it is what is added to them. */
  readonly steps: readonly PlanNode[];
  readonly terms?: readonly Weighted[];
  /** The steps that depend on PREV, in an order in which they can run. */
  readonly looped: readonly PlanNode[];
  /** The inputs whose gaps are the recurrence's gaps. */
  readonly guards: readonly PlanNode[];
  readonly result: number;
  readonly output: Output;
}

/** The kernel's inputs and arguments. */
export function encode(system: System): { inputs: PlanNode[]; args: number[] } {
  const { steps, terms, guards } = system;
  const inputs = [...guards];
  const loads: number[] = [];
  const positionIn = <T>(list: T[], item: T): number =>
    list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
  const constantOf = (node: PlanNode): Operand | undefined =>
    node.kind === 'constant' && typeof node.value === 'number'
      ? [node.type.kind === 'bigint' ? INTEGER : CONSTANT, node.value]
      : undefined;
  const computed = new Map<PlanNode, Operand>();
  const operandOf = (node: PlanNode): Operand =>
    node.kind === 'previous'
      ? [node.state, node.lag]
      : (computed.get(node) ?? constantOf(node) ?? [steps.length + positionIn(loads, positionIn(inputs, node)), 0]);

  const code: number[][] = [];
  const emit = (kernel: string, out: Operand, operands: readonly PlanNode[]): void => {
    const [a, b = a, c = a] = operands.map(operandOf);
    code.push([localRuntime().placeOf(kernel), SHORTCUTS.indexOf(kernel), ...out, ...a, ...b, ...c]);
  };
  let registers = 0;
  if (terms) for (const { weight, previous } of terms) emit('times', [0, 0], [weight, previous, steps[0]]);
  else {
    for (const node of system.looped) {
      if (node.kind !== 'row') continue;
      const out: Operand = steps.includes(node) ? [steps.indexOf(node), 0] : [REGISTER, registers++];
      const [a, b] = node.inputs;
      if (node.kernel === 'power' && b.kind === 'constant' && b.value === 2) emit('times', out, [a, a]);
      else emit(node.kernel, out, node.inputs);
      computed.set(node, out);
    }
    for (const [state, node] of steps.entries())
      if (computed.get(node)?.[0] !== state) emit('copy', [state, 0], [node]);
  }
  const initial = system.initial.flat().flatMap((node) => constantOf(node) ?? [positionIn(inputs, node), 0]);
  const counts = [system.initial[0].length, steps.length, loads.length, registers, code.length, guards.length];
  const header = [...counts, system.result, terms ? 1 : 0, OUTPUTS.indexOf(system.output)];
  return { inputs, args: [...header, ...loads, ...initial, ...code.flat()] };
}
