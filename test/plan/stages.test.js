import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isJavaScript } from '../../src/plan/cost.js';
import { exchangeColumnsOf } from '../../src/plan/exchange.js';
import { isAlongTime, isSmall } from '../../src/plan/node.js';
import { cutStages, isSource } from '../../src/plan/stages.js';
import { randomRoots, rootsOf } from './nodes.js';

const forRandomPlans = (check) =>
  fc.assert(
    fc.property(randomRoots, (roots) => void check(cutStages(roots), roots)),
    { seed: 1, numRuns: 300 },
  );
const computedBy = ({ nodes, reads }) => nodes.filter((node) => !reads.includes(node) && node.kind !== 'constant');
const outline = (...formulas) =>
  cutStages(rootsOf(...formulas)).map((stage) =>
    [stage.by, ...computedBy(stage).map((node) => node.kernel ?? node.kind)].join(' '),
  );

it.each([
  ['a + LAG(b)', ['id shift plus']],
  ['RANK(a)', ['id', 'time rank', 'id']],
  ['RANK(RANK(LAG(a)))', ['id shift', 'time rank rank', 'id']],
  ['LAG(RANK(a))', ['id', 'time rank', 'id shift']],
  ['RANK(LAG(RANK(a)))', ['id', 'time rank', 'id shift', 'time rank', 'id']],
  // Row-wise work goes where it adds nothing to the exchange.
  ['RANK(a) + RANK(b)', ['id', 'time rank rank plus', 'id']],
  ['RANK(a) + b', ['id', 'time rank', 'id plus']],
  ['RANK(RANK(a) + b)', ['id', 'time rank plus rank', 'id']],
  ['LAG(RANK(a)) / LAG(-RANK(a))', ['id', 'time rank', 'id shift negate shift divide']],
  ['RANK(LAG(a)) / RANK(-LAG(a))', ['id shift', 'time rank negate rank divide', 'id']],
])('cuts %s into as few stages as it can', (formula, stages) => {
  expect(outline(formula)).toEqual(stages);
});

it('computes once what formulas share', () => {
  expect(outline('RANK(LAG(a))', 'LAG(a)', 'LAG(a)')).toEqual(['id shift', 'time rank', 'id']);
});

it('runs each node once, over rows grouped as it needs, and delivers each root from a stage by id', () =>
  forRandomPlans((stages, roots) => {
    const computed = stages.flatMap(computedBy);
    expect(new Set(computed).size).toBe(computed.length);
    for (const stage of stages) {
      const misplaced = stage.by === 'id' ? (node) => node.kind === 'cross' : isAlongTime;
      expect(computedBy(stage).filter(misplaced)).toEqual([]);
    }
    const delivered = stages.flatMap(({ by, delivers }) => (by === 'id' ? delivers : []));
    expect(delivered.map(({ id }) => id).sort()).toEqual([...new Set(roots)].map(({ id }) => id).sort());
  }));

it('finds in each exchange column the node that an earlier stage left there', () =>
  forRandomPlans((stages) => {
    const { columnOf } = exchangeColumnsOf(stages);
    const keyOf = (node) => `${isSmall(node)} ${columnOf.get(node)}`;
    const held = new Map();
    for (const { by, program, reads, writes, exchanges } of stages) {
      for (const { kind, index } of program.instructions) {
        if (kind === 'store' && exchanges.includes(writes[index])) held.set(keyOf(writes[index]), writes[index].id);
        if (kind === 'load' && (by === 'time' || !isSource(reads[index])))
          expect(held.get(keyOf(reads[index]))).toBe(reads[index].id);
      }
    }
  }));

it('reuses exchange columns, and gives small values a byte', () => {
  expect(exchangeColumnsOf(cutStages(rootsOf('RANK(LAG(RANK(LAG(a))))')))).toMatchObject({ doubles: 1, bytes: 0 });
  expect(exchangeColumnsOf(cutStages(rootsOf('DECILE(a)')))).toMatchObject({ doubles: 1, bytes: 1 });
});

it('keeps a costly kernel out of any stage that runs JavaScript, and leaves a light plan whole', () => {
  expect(outline('LOG(a) + LENGTH(text)')).toHaveLength(1);
  forRandomPlans((stages) => {
    for (const nodes of stages.map(computedBy))
      expect(nodes.some(isJavaScript) && nodes.some(({ weight }) => weight > 1000)).toBe(false);
  });
});
