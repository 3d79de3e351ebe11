// Every function and DataFrame operation, through each interface that offers it, on each shape of data.
// --only is matched against "case | interface | shape | size", as in --only '^RSI.*(arrays|latest) . ragged'.
// By default a part of the product is measured (see matrix/plan.mjs), and with --full all of it, which takes hours.
// A warm time is the best of a few. A first call is the case's first on its interface, in a process for the shape.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { targetsOnly } from '../harness.mjs';
import { CASES } from '../matrix/cases.mjs';
import { checkCoverage } from '../matrix/coverage.mjs';
import { INTERFACES, nameOf, plannedCells, SIZES } from '../matrix/plan.mjs';
import { SHAPES } from '../matrix/shapes.mjs';
import { summarise } from '../matrix/summary.mjs';

if (!targetsOnly) checkCoverage();
const cells = plannedCells();
if (cells.size === 0) console.log('No cell is selected. With --full, every cell can be.');

/**
 * Measures some interfaces on a shape, and gives the answers that others must agree with. The remote ones get a process
 * apart, since their clients' heaps would slow the collector for the rest.
 */
async function measureShape(shape, size, isRemote, expected) {
  const isHere = (via) => Boolean(INTERFACES[via]?.isRemote) === isRemote;
  const here = [...cells.values()].filter((cell) => cell.shape === shape && cell.size === size && isHere(cell.via));
  if (here.length === 0) return expected;
  const vias = [...new Set([...Object.keys(INTERFACES), ...here.map(({ via }) => via)])].filter(isHere);
  const lists = vias.map((via) => [
    via,
    [...CASES.values()].filter((item) => cells.has(nameOf({ item, via, shape, size }))).map(({ name }) => name),
  ]);
  const names = Object.fromEntries(lists.filter(([, list]) => list.length > 0));

  const start = performance.now();
  const child = fork(new URL('../matrix/run-shape.mjs', import.meta.url), { serialization: 'advanced' });
  child.send({ shape, scale: SIZES[size], names, forPeers: size === 'peers', isRemote, expected });
  const [reply] = await Promise.race([once(child, 'message'), once(child, 'close')]);
  const { measured, answers } = reply ?? {};
  if (!measured) throw new Error(`The process for ${shape} ended early.`);
  console.log(`${shape}, ${size}: ${here.length} cells in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  for (const { name, via, ...figures } of measured) {
    const cell = Object.assign(cells.get(nameOf({ item: CASES.get(name), via, shape, size })), figures);
    if (!cell.failure) continue;
    console.log(`FAILS: ${nameOf(cell)}: ${cell.failure}`);
    process.exitCode = 1;
  }
  return answers;
}

for (const size of Object.keys(SIZES)) {
  for (const shape of Object.keys(SHAPES))
    await measureShape(shape, size, true, await measureShape(shape, size, false, new Map()));
}
summarise(cells);
