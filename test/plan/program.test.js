import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cutStages } from '../../src/plan/stages.js';
import { randomRoots, rootsOf } from './nodes.js';

const programOf = (...formulas) => cutStages(rootsOf(...formulas))[0].program;

/** What a node computes, as text, down to the nodes that its stage loads. */
function termOf(node, reads) {
  if (reads.includes(node)) return `load${reads.indexOf(node)}`;
  if (node.kind === 'constant') return `${node.value}`;
  if (node.kernel === 'copy') return termOf(node.inputs[0], reads);
  return `${node.kernel ?? node.kind}(${node.inputs.map((input) => termOf(input, reads))})`;
}

/** Runs a program on such terms in place of numbers, and gives those that it stores. */
function storedTerms({ instructions, constants, registers: count }) {
  const registers = Object.seal(new Array(count).fill('unset'));
  const stored = [];
  for (const { kind, kernel, index, register, inputs, out } of instructions) {
    const terms = inputs?.map((operand) => (operand < 0 ? `${constants[~operand]}` : registers[operand]));
    if (kind === 'load') registers[register] = `load${index}`;
    else if (kind === 'store') stored[index] = registers[register];
    else registers[out] = kernel === 'copy' ? terms[0] : `${kernel ?? kind}(${terms})`;
  }
  return stored;
}

const forRandomStages = (check) =>
  fc.assert(
    fc.property(randomRoots, (roots) => cutStages(roots).forEach(check)),
    { seed: 1, numRuns: 300 },
  );

it('overwrites no register whose value is still needed', () =>
  forRandomStages(({ program, reads, writes }) => {
    expect(storedTerms(program)).toEqual(writes.map((node) => termOf(node, reads)));
  }));

it('gives any kernel but a row kernel its inputs in registers, none of which is its output', () =>
  forRandomStages(({ program }) => {
    for (const { kind, inputs = [], out } of program.instructions)
      if (kind !== 'row') expect(inputs.filter((operand) => operand < 0 || operand === out)).toEqual([]);
  }));

it.each([
  [['-ABS(a * 2 + 1)'], 1],
  [['a + b + c'], 2],
  [['LAG(LAG(LAG(LAG(a))))'], 2],
  [Array.from({ length: 50 }, (_, n) => `SMA(a, ${n + 2})`), 2],
])('reuses the registers of dead values, in case %#', (formulas, registers) => {
  expect(programOf(...formulas).registers).toBe(registers);
});

it('lays the state of kernels side by side', () => {
  const sizes = ['SMA(a, 10)', 'EMA(b, 5)'].map((formula) => programOf(formula).stateSize);
  const { instructions, stateSize } = programOf('SMA(a, 10)', 'EMA(b, 5)');
  expect(instructions.filter(({ kind }) => kind === 'series').map(({ stateAt }) => stateAt)).toEqual([0, sizes[0]]);
  expect(stateSize).toBe(sizes[0] + sizes[1]);
});

it('asks for slices of many windows, and for whole series only if it looks ahead', () => {
  expect(['a + 1', 'SMA(a, 100)', 'LEAD(a)'].map((formula) => programOf(formula).leastRows)).toEqual([
    0,
    1600,
    Infinity,
  ]);
});
