// Prints the matrix: a line for each case and interface, and then the tables that the benchmarks page quotes.
import { Table } from '../../dist/index.js';
import { keep, median, quick, report, reportTarget, shown } from '../harness.mjs';
import { INTERFACES, nameOf } from './plan.mjs';
import { withRatios } from './ratios.mjs';
import { SHAPES } from './shapes.mjs';

/** The most that a shape should cost, as a multiple of the regular panel. */
const MOST = 3;

const short = (x) => (Number.isFinite(x) ? `${Number(x.toPrecision(x < 100 ? 2 : 3))}` : '');
const known = (cells, read) => cells.map(read).filter((x) => x !== undefined);
const medianOf = (cells, read) => median(known(cells, read));
const worst = (cells, read) => Math.max(...known(cells, read));
const againstPeers = ({ ratios }) => Math.min(...Object.values(ratios));
const doorOf = ({ via, item }) => (item.ours ? `${via} operations` : via);

function groupsOf(cells, keyOf) {
  const groups = new Map();
  for (const cell of cells) groups.set(keyOf(cell), [...(groups.get(keyOf(cell)) ?? []), cell]);
  return [...groups.values()];
}

function printTable(title, rows) {
  if (rows.length === 0) return;
  const columns = Object.keys(rows[0]).map((key) => [key, rows.map((row) => row[key])]);
  console.log(`\n### ${title}\n${Table.from(Object.fromEntries(columns)).toString(rows.length)}`);
}

/** Each target, with the figure of a cell that it bounds. */
const TARGETS = [
  ['times the regular panel', MOST, ({ multiple }) => multiple],
  ["times Node's time, in Chromium", 1.5, ({ via, overhead }) => via.startsWith('Chromium') && overhead],
  ["times a JavaScript peer's time", 1, (cell) => 1 / againstPeers(cell)],
  [
    "times an indicator library's time, on arrays",
    0.1,
    ({ via, ratios }) => via === 'arrays' && 1 / againstPeers({ ratios: { ...ratios, Arquero: Infinity } }),
  ],
];

/** Prints how many cells miss a target, and the worst three of each interface. */
function printMisses(cells, [unit, most, read]) {
  const missed = cells.filter((cell) => read(cell) > most).sort((a, b) => read(b) - read(a));
  console.log(`\n### Over ${most} ${unit}: ${missed.length} of ${cells.filter(read).length} cells`);
  for (const cell of groupsOf(missed, doorOf).flatMap((group) => group.slice(0, 3)))
    console.log(`${short(read(cell)).padStart(6)}  ${nameOf(cell)}`);
}

function printKernels(cells) {
  const kernels = cells.filter(({ copies }) => copies).sort((a, b) => a.copies - b.copies);
  if (kernels.length === 0) return;
  console.log(
    `\n### Kernels on one thread, in plain copies of as many bytes: ${short(medianOf(kernels, ({ copies }) => copies))} at the median`,
  );
  console.log(kernels.map(({ item, copies }) => `${item.callee} ${short(copies)}`).join(', '));
}

/** Chromium beside Node, for the chart: the first case, which is the main job unless it is left out, and the median. */
function reportChromium(cells) {
  const page = cells.filter(({ via, size }) => via === 'Chromium history' && size === 'full');
  if (page.length === 0) return;
  const multiples = {
    [page[0].item.name]: page[0].overhead,
    'the median function': medianOf(page, ({ overhead }) => overhead),
  };
  console.log();
  for (const [name, multiple] of Object.entries(multiples))
    report(`Chromium, ${name}`, `${multiple.toFixed(2)} times Node's time`, { ratios: { Node: 1 / multiple } });
  reportTarget(`Chromium's time over Node's, median of ${page.length}`, multiples['the median function'], {
    most: 1.5,
  });
}

function lineOf(cells) {
  const { item, via, size, ns, first, copies, ratios } = cells.find(({ shape }) => shape === 'regular') ?? cells[0];
  const notes = [
    `${short(ns)} ns a row, first call ${shown(first)}${copies ? `, ${short(copies)} copies` : ''}`,
    Object.entries(ratios)
      .map(([peer, ratio]) => `${peer} ${short(ratio)}×`)
      .join(', '),
    cells.flatMap(({ shape, multiple }) => (multiple ? `${shape} ${short(multiple)}` : [])).join(', '),
  ];
  return `${item.name}, ${via}, ${size}: ${notes.filter(Boolean).join(' | ')}`;
}

function interfaceRow(cells) {
  const [{ via, size, setUp, item, first }] = cells;
  return {
    interface: doorOf(cells[0]),
    size,
    cases: cells.length,
    'ns a row': short(medianOf(cells, ({ ns }) => ns)),
    beside: item.ours && via === 'DataFrame' ? '' : (INTERFACES[via].with ?? ''),
    median: short(medianOf(cells, ({ overhead }) => overhead)),
    worst: short(worst(cells, ({ overhead }) => overhead)),
    'set-up': shown(setUp),
    'first of all': shown(first),
    'first / warm': short(medianOf(cells, (cell) => cell.first / cell.ms)),
    'vs peers': short(
      medianOf(
        cells.filter((cell) => againstPeers(cell) < Infinity),
        againstPeers,
      ),
    ),
    losses: cells.filter((cell) => againstPeers(cell) < 1).length,
  };
}

function shapeRow(cells) {
  const spread = (shape) => {
    const some = cells.filter((cell) => cell.shape === shape && cell.multiple);
    return some.length > 0
      ? [medianOf, worst].map((of) => short(of(some, ({ multiple }) => multiple))).join(' / ')
      : '';
  };
  return {
    interface: doorOf(cells[0]),
    size: cells[0].size,
    ...Object.fromEntries(
      Object.keys(SHAPES)
        .slice(1)
        .map((shape) => [shape, spread(shape)]),
    ),
    cells: cells.length,
    [`over ${MOST}`]: cells.filter(({ multiple }) => multiple > MOST).length,
    losses: cells.filter((cell) => againstPeers(cell) < 1).length,
  };
}

export function summarise(planned) {
  const order = Object.keys(INTERFACES);
  const cells = withRatios(planned).sort(
    (a, b) => order.indexOf(a.via) - order.indexOf(b.via) || !b.item.ours - !a.item.ours,
  );
  for (const { item, ...figures } of cells) keep(nameOf({ item, ...figures }), figures);
  if (!quick) for (const line of groupsOf(cells, (cell) => nameOf({ ...cell, shape: '' }))) console.log(lineOf(line));

  const [regular, others] = [true, false].map((is) => cells.filter(({ shape }) => (shape === 'regular') === is));
  const rows = (some, row) => groupsOf(some, (cell) => `${doorOf(cell)} ${cell.size}`).map(row);
  printTable('Interfaces on the regular panel, and their time beside that of another', rows(regular, interfaceRow));
  printTable('Shapes: the median and the worst multiple of the regular panel', rows(others, shapeRow));
  printKernels(regular);
  reportChromium(regular);
  for (const target of TARGETS) printMisses(cells, target);
}
