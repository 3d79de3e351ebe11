import type { RowKernel } from '../generated/bindings.js';
import { weightOf } from './cost.js';
import { type MapOperation, needsWholeSeries, nodesBeneath, type Operation, type PlanNode } from './node.js';

/** A register from 0 up, which holds a tile of one column, or the constant with index `~operand`. */
export type RegisterOrConstant = number;

/** An operation that sees the groups of a tile. */
export type GroupOperation = Extract<Operation, { kind: 'series' | 'cross' | 'script' }>;

/** One thing to do to a tile. */
export type Instruction =
  | { readonly kind: 'load' | 'store'; readonly index: number; readonly register: number }
  | {
      readonly kind: 'row';
      readonly kernel: RowKernel;
      readonly out: number;
      readonly inputs: readonly RegisterOrConstant[];
    }
  | (MapOperation & { readonly out: number; readonly inputs: readonly number[] })
  | (GroupOperation & {
      readonly out: number;
      readonly inputs: readonly number[];
      /** Where its own state begins within the state of a series, in doubles, and how many it has. */
      readonly stateAt: number;
      readonly stateSize: number;
      /** The other states of a recurrence that are wanted, each with its register. */
      readonly others?: readonly { readonly result: number; readonly out: number }[];
    });

/** An instruction that sees the groups of a tile. */
export type GroupInstruction = Extract<Instruction, { stateAt: number }>;

/** A stage as plain data, ready for any thread unless it has a script. */
export interface Program {
  readonly instructions: readonly Instruction[];
  readonly registers: number;
  readonly constants: readonly (number | string)[];
  /** The doubles of state that each series needs if it is to be resumed. */
  readonly stateSize: number;
  /** How many rows of a group one tile should hold, at least. Infinity if all of them. */
  readonly leastRows: number;
  /** How many series a tile should have side by side. */
  readonly lanes: number;
  /** The steps that each row takes. See cost.ts. */
  readonly weight: number;
  /** The further steps of resuming a series, since window kernels go over their old rows again. */
  readonly resumeSteps: number;
}

/** The doubles of state that a kernel may keep for each series in any case, and otherwise for each of its rows. */
const SMALL_STATE = 256;
const STATE_PER_ROW = 4;

/** After the keys of its resets, a window keeps a count and the last `rows` of each input: see assembly/drivers/resume.ts. */
export function windowStateOf(node: PlanNode | GroupInstruction): { countAt: number; inputs: number; rows: number } {
  const { window, inputs, masked, resets = 0 } = node as typeof node & { kind: 'series' };
  return { countAt: resets, inputs: inputs.length - resets - (masked ? 1 : 0), rows: (window?.rows ?? 1) - 1 };
}

/** The doubles of state that a node or an instruction keeps for each series. */
export function stateSizeOf(node: PlanNode | GroupInstruction): number {
  if (node.kind !== 'series') return 0;
  const { inputs, rows } = windowStateOf(node);
  return (node.resets ?? 0) + (node.state ?? 0) + (node.window ? 1 + inputs * rows : 0);
}

/**
 * How many rows a series needs for its state to be worth keeping. A window's state has room for all of its values,
 * so with fewer rows it is mostly empty, and running the series again from its start takes less memory and less time.
 */
export function rowsToKeepState({ instructions, stateSize }: Program): number {
  const kernels = instructions.filter(({ kind }) => kind === 'series').length;
  return stateSize > SMALL_STATE * kernels ? stateSize / (STATE_PER_ROW * kernels) : 0;
}

const windowOf = (node: PlanNode): number => (node.kind === 'series' && node.window?.rows) || 0;

/** What a program's nodes ask of its tiles, and what they cost. */
function demandsOf(nodes: readonly PlanNode[]): Pick<Program, 'leastRows' | 'lanes' | 'weight' | 'resumeSteps'> {
  const demands = { leastRows: 0, lanes: 1, weight: 0, resumeSteps: 0 };
  for (const node of nodes) {
    // A window kernel goes over up to two windows of old rows each time that it resumes, so slices are many windows long.
    const leastRows = node.kind === 'cross' || needsWholeSeries(node) ? Infinity : 16 * windowOf(node);
    demands.leastRows = Math.max(demands.leastRows, leastRows);
    if (node.kind === 'series') demands.lanes = Math.max(demands.lanes, node.lanes ?? 1);
    demands.weight += weightOf(node);
    if (leastRows < Infinity) demands.resumeSteps += weightOf(node) * windowOf(node);
  }
  return demands;
}

/** The nodes that are states of one recurrence, under the first of them, which computes them all. */
function otherStatesOf(nodes: readonly PlanNode[]): Map<PlanNode, (PlanNode & { kind: 'series' })[]> {
  const recurrences = new Map<string, (PlanNode & { kind: 'series' })[]>();
  for (const node of nodes) {
    if (node.kind !== 'series' || node.result === undefined) continue;
    const { id: _id, result: _result, inputs, args, ...operation } = node;
    const key = `${JSON.stringify(operation)} ${args} ${inputs.map(({ id }) => id)}`;
    recurrences.set(key, [...(recurrences.get(key) ?? []), node]);
  }
  return new Map(Array.from(recurrences.values(), ([first, ...others]) => [first, others]));
}

/** Orders the nodes from `reads` to `writes`, reusing each register as soon as its value is dead, to stay in cache. */
export function compile(reads: readonly PlanNode[], writes: readonly PlanNode[]): Program {
  const readIndex = new Map(reads.map((node, index) => [node, index]));
  const writeIndex = new Map(writes.map((node, index) => [node, index]));
  const nodes = nodesBeneath(writes, (node) => readIndex.has(node));
  const otherStates = otherStatesOf(nodes.filter((node) => !readIndex.has(node)));
  const followers = new Set<PlanNode>([...otherStates.values()].flat());
  const runs = (node: PlanNode): boolean => !readIndex.has(node) && !followers.has(node);
  const lastUser = new Map<PlanNode, PlanNode>();
  for (const node of nodes) if (runs(node)) for (const input of node.inputs) lastUser.set(input, node);

  const instructions: Instruction[] = [];
  const constants: (number | string)[] = [];
  const operands = new Map<PlanNode, RegisterOrConstant>();
  const free: number[] = [];
  let registers = 0;
  let stateSize = 0;
  const claim = (): number => free.pop() ?? registers++;
  const inRegister = (operand: RegisterOrConstant): number => {
    if (operand >= 0) return operand;
    const out = claim();
    instructions.push({ kind: 'row', kernel: 'copy', out, inputs: [operand] });
    return out;
  };
  const operandOf = (node: PlanNode): RegisterOrConstant => {
    const index = readIndex.get(node);
    if (index !== undefined && !operands.has(node)) {
      const register = claim();
      operands.set(node, register);
      instructions.push({ kind: 'load', index, register });
    }
    return operands.get(node) as RegisterOrConstant;
  };

  for (const node of nodes) {
    if (node.kind === 'constant') operands.set(node, ~(constants.push(node.value) - 1));
    else if (runs(node) && node.kind !== 'column' && node.kind !== 'members') {
      const given = node.inputs.map(operandOf);
      const inputs = node.kind === 'row' ? given : given.map(inRegister);
      const dead = new Set(inputs.filter((r, i) => r >= 0 && (given[i] < 0 || lastUser.get(node.inputs[i]) === node)));
      // Only a row kernel may write over its own input.
      if (node.kind === 'row') free.push(...dead);
      const out = claim();
      const others = otherStates.get(node)?.map((other) => {
        operands.set(other, claim());
        return { result: other.result, out: operands.get(other) };
      });
      if (node.kind !== 'row') free.push(...dead);
      operands.set(node, out);
      const { id: _id, type: _type, label: _label, frames: _frames, ...operation } = node;
      instructions.push({
        ...operation,
        out,
        inputs,
        stateAt: stateSize,
        stateSize: stateSizeOf(node),
        others,
      } as Instruction);
      stateSize += stateSizeOf(node);
    }
    const index = writeIndex.get(node);
    if (index === undefined) continue;
    const register = inRegister(operandOf(node));
    instructions.push({ kind: 'store', index, register });
    if (node.kind === 'constant' || !lastUser.has(node)) free.push(register);
  }
  const demands = demandsOf(nodes.filter(runs));
  return { instructions, registers, constants, stateSize, ...demands, weight: demands.weight + reads.length };
}
