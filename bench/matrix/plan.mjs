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

const hasChromium = existsSync(launchOptions().executablePath ?? chromium.executablePath());
if (!hasChromium) console.log('Skipping Chromium, which is not installed.');

const isFunction = (item) => item.formula !== undefined;
const onArrays = (item, shape) => arrayForm(item) !== undefined && !shape.shuffles;

/**
 * The interfaces, in the order of their runs: the cases that each `offers`, the interface that it is compared `with`,
 * and its `peers`. No peer has a process to start, a network to cross, or a way to skip to the newest value.
 */
const ALL = ['trading-signals', 'technicalindicators', 'Arquero'];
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
export const SIZES = { peers: quick ? 1 / 300 : 1 / 100, tiny: 1 / 300, tenth: 1 / 10, full: 1 };

/**
 * By default, every pair of case, interface and shape occurs, but not every triple. At full size, functions go through
 * `history` on each shape. At a tenth, every case goes through each interface on the regular panel, and on other
 * shapes one in ten does, in rotation.
 */
function isPlanned({ item, via, shape, size }, turn) {
  const { window } = SHAPES[shape];
  if (quick)
    return (
      size === 'tiny' &&
      (INTERFACES[via].isRemote ? shape === 'regular' && turn % 25 === 0 : shape === 'regular' || turn % 25 === 0)
    );
  if (full) return size === 'full';
  if (size === 'full') {
    const others = shape === 'regular' ? ['one thread', 'Chromium history'] : [];
    return !window && shape !== 'small' && ['history', ...others].includes(via);
  }
  if (size !== 'tenth' || via === 'one thread') return false;
  const whole = {
    history: window || shape === 'small',
    arrays: shape === 'small' || shape === 'long',
    DataFrame: !isFunction(item),
  };
  return shape === 'regular' || whole[via] || turn % 10 === 0;
}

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
    const all = Object.keys(INTERFACES).flatMap((via) => Object.keys(SIZES).map((size) => ({ via, shape, size })));
    for (const [i, item] of items.entries())
      for (const cell of all.map((place) => ({ ...place, item })))
        if (isPlanned(cell, i + s) && selected(nameOf(cell))) add(cell);
  }
  return cells;
}
