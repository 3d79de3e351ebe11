// Which cells are measured. A cell is a case, through an interface, on a shape, at a size.
import { existsSync } from 'node:fs';
import { chromium } from 'playwright';
import { streams } from '../../scripts/declarations.mjs';
import { launchOptions } from '../../test/support/chromium.js';
import { full, quick, selected } from '../harness.mjs';
import { CASES } from './cases.mjs';
import { arrayForm } from './local.mjs';
import { ARQUERO, TECHNICAL_INDICATORS, TRADING_SIGNALS } from './peer-forms.mjs';
import { SHAPES } from './shapes.mjs';

export const hasChromium = existsSync(launchOptions().executablePath ?? chromium.executablePath());
if (!hasChromium) console.log('Skipping Chromium, which is not installed.');

const isFunction = (item) => item.formula !== undefined;
const onArrays = (item, shape) => arrayForm(item) !== undefined && !shape.shuffles;

const ALL = ['trading-signals', 'technicalindicators', 'Arquero'];

/**
 * The interfaces, in the order of their runs: the cases that each `offers`, the interface that it is compared `with`,
 * and its `peers`. No peer has a process to start, a network to cross, or a way to skip to the newest value.
 * Those that go `byId` give one row for each id.
 */
export const INTERFACES = {
  history: { offers: isFunction, peers: ALL },
  'one thread': { offers: (item) => item.isKernel, with: 'history', peers: ALL },
  arrays: { offers: onArrays, with: 'history', peers: ALL },
  stream: {
    offers: (item, shape) => onArrays(item, shape) && streams(item.declaration),
    with: 'history',
    peers: ['trading-signals'],
  },
  DataFrame: { offers: () => true, with: 'history', peers: ALL },
  latest: { offers: isFunction, with: 'history', byId: true },
  subscription: { offers: isFunction, with: 'latest', byId: true, peers: ['trading-signals'] },
  'command line': { offers: isFunction, with: 'history', isRemote: true },
  'server history': { offers: isFunction, with: 'history', isRemote: true },
  'server latest': { offers: isFunction, with: 'latest', byId: true, isRemote: true },
};
for (const name of hasChromium ? ['history', 'arrays', 'DataFrame'] : [])
  INTERFACES[`Chromium ${name}`] = { ...INTERFACES[name], with: name, isRemote: true };

const PEER_OFFERS = {
  'trading-signals': ({ callee }) => callee in TRADING_SIGNALS,
  technicalindicators: ({ callee }) => callee in TECHNICAL_INDICATORS,
  Arquero: ({ callee, arquero }) => callee in ARQUERO || arquero !== undefined,
};

/** Shares of each shape's full size. The peers are slow, and are timed on less, which also keeps them in cache. */
export const SIZES = { peers: quick ? 1 / 300 : 1 / 100, tiny: 1 / 300, thirtieth: 1 / 30, tenth: 1 / 10, full: 1 };

const isLarge = (shape) => !SHAPES[shape].window && shape !== 'small';

/**
 * A plan says which cells it has at each size. `turn` goes up by one from case to case and from shape to shape, so
 * where only some cases run, they are others on each shape.
 */
const PLANS = {
  full: { full: () => true },
  quick: {
    tiny({ via, shape }, turn) {
      const [isRegular, hasTurn] = [shape === 'regular', turn % 25 === 0];
      return INTERFACES[via].isRemote ? isRegular && hasTurn : isRegular || hasTurn;
    },
  },
  // Every case on every interface, and every case on every shape, but only some of the triples.
  usual: {
    thirtieth: ({ item, via, shape }) => !isFunction(item) && (via === 'DataFrame' || shape === 'regular'),
    tenth({ item, via, shape }, turn) {
      if (!isFunction(item) || via === 'one thread') return false;
      if (shape === 'regular' || (via === 'history' && !isLarge(shape))) return true;
      if (via === 'arrays' && ['small', 'long'].includes(shape)) return true;
      if (['Chromium arrays', 'Chromium DataFrame'].includes(via)) return false;
      return turn % (INTERFACES[via].isRemote ? 25 : 10) === 0;
    },
    full({ via, shape }) {
      if (via === 'history') return isLarge(shape);
      return shape === 'regular' && ['one thread', 'subscription', 'Chromium history'].includes(via);
    },
  },
};
const plan = quick ? PLANS.quick : full ? PLANS.full : PLANS.usual;

/** What --only is matched against. */
export const nameOf = ({ item, via, shape, size }) => `${item.name} | ${via} | ${shape} | ${size}`;

/** The cells to measure, by name: those selected, and those that they are compared with. */
export function plannedCells() {
  const cells = new Map();
  const add = (cell) => {
    const { item, via, shape } = cell;
    if (cells.has(nameOf(cell)) || !INTERFACES[via].offers(item, SHAPES[shape])) return;
    cells.set(nameOf(cell), cell);
    add({ ...cell, shape: 'regular' });
    add({ ...cell, via: INTERFACES[via].with ?? via });
    // The peers' windows cost time in proportion to their length.
    const peers = SHAPES[shape].window > 100 && !full ? [] : (INTERFACES[via].peers ?? []);
    for (const peer of peers.filter((name) => PEER_OFFERS[name](item) && (!quick || shape === 'regular'))) {
      const beside = { item, via: peer, shape, size: 'peers' };
      cells.set(nameOf(beside), beside);
    }
  };
  for (const [s, [shape, { window }]] of Object.entries(SHAPES).entries()) {
    const items = [...CASES.values()].filter(({ hasWindow }) => hasWindow || !window);
    const all = Object.keys(INTERFACES).flatMap((via) => Object.keys(plan).map((size) => ({ via, shape, size })));
    for (const [i, item] of items.entries())
      for (const cell of all.map((place) => ({ ...place, item })))
        if (plan[cell.size](cell, i + s) && selected(nameOf(cell))) add(cell);
  }
  return cells;
}
