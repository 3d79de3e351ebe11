// The arguments of the `recur` kernel, which assembly/recurrence/machine.ts reads: a header, the input of each loaded
// tile, each state's initial values, and the instructions. An operand is two numbers, a place and a value.
import { OPERAND_KIND, OUTPUT, RECURRENCE_HEADER, type RowKernel, SHORTCUT } from '../../generated/bindings.js';
import { localRuntime } from '../../wasm/load.js';
import type { PlanNode } from '../node.js';

/** What a recurrence gives: doubles, or for one on integers the nearest double or the low 32 bits. */
export type RecurrenceOutput = keyof typeof OUTPUT;

/** A place from 0 up is a tile, whose value is the number of rows back. For an initial value it is an input. */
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
  readonly output: RecurrenceOutput;
}

/** For each sum that can take it in, a product that nothing else reads. The two are one instruction, with the same bits. */
function fusedProducts({ steps, looped }: System): Map<PlanNode, PlanNode> {
  const runs = (node: PlanNode, kernel: RowKernel): boolean => node.kind === 'row' && node.kernel === kernel;
  const reads = [...steps, ...looped.flatMap(({ inputs }) => inputs)];
  const isSpare = (node: PlanNode): boolean =>
    runs(node, 'times') && looped.includes(node) && reads.indexOf(node) === reads.lastIndexOf(node);
  return new Map(
    looped.flatMap((node) => {
      const product = runs(node, 'plus') && node.inputs.findLast(isSpare);
      return product ? [[node, product]] : [];
    }),
  );
}

/** The kernel's inputs and arguments. */
export function encode(system: System): { inputs: PlanNode[]; args: number[] } {
  const { steps, terms } = system;
  const inputs: PlanNode[] = [];
  const loads: number[] = [];
  const positionIn = <T>(list: T[], item: T): number =>
    list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
  const constantOf = (node: PlanNode): Operand | undefined =>
    node.kind === 'constant' && typeof node.value === 'number'
      ? [node.type.kind === 'bigint' ? OPERAND_KIND.integer : OPERAND_KIND.constant, node.value]
      : undefined;
  const computed = new Map<PlanNode, Operand>();
  const operandOf = (node: PlanNode): Operand =>
    node.kind === 'previous'
      ? [node.state, node.lag]
      : (computed.get(node) ?? constantOf(node) ?? [steps.length + positionIn(loads, positionIn(inputs, node)), 0]);

  const code: number[][] = [];
  const emit = (kernel: RowKernel, out: Operand, operands: readonly PlanNode[]): void => {
    const [a, b = a, c = a] = operands.map(operandOf);
    const shortcuts: Partial<Record<RowKernel, number>> = SHORTCUT;
    code.push([localRuntime().tableIndexOf(kernel), shortcuts[kernel] ?? -1, ...out, ...a, ...b, ...c]);
  };
  let registers = 0;
  if (terms) for (const { weight, previous } of terms) emit('times', [0, 0], [weight, previous, steps[0]]);
  else {
    const products = fusedProducts(system);
    const fused = new Set(products.values());
    for (const node of system.looped) {
      if (node.kind !== 'row' || fused.has(node)) continue;
      const out: Operand = steps.includes(node) ? [steps.indexOf(node), 0] : [OPERAND_KIND.register, registers++];
      const product = products.get(node);
      if (product) emit('timesPlus', out, [...product.inputs, ...node.inputs.filter((input) => input !== product)]);
      else emit(node.kernel, out, node.inputs);
      computed.set(node, out);
    }
    for (const [state, node] of steps.entries())
      if (computed.get(node)?.[0] !== state) emit('copy', [state, 0], [node]);
  }
  const initial = system.initial.flat().flatMap((node) => constantOf(node) ?? [positionIn(inputs, node), 0]);
  const fields: Record<keyof typeof RECURRENCE_HEADER, number> = {
    depth: system.initial[0].length,
    states: steps.length,
    loads: loads.length,
    registers,
    instructions: code.length,
    isLinear: terms ? 1 : 0,
    output: OUTPUT[system.output],
  };
  const header = Object.keys(RECURRENCE_HEADER).map((name) => fields[name as keyof typeof fields]);
  return { inputs, args: [...header, ...loads, ...initial, ...code.flat()] };
}
