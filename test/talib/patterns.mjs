// The candlestick patterns against TA-Lib, row for row and with no tolerance. The rare ones need many more bars than
// the indicators do.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { random } from '../../bench/market.mjs';
import { barsIn, GENERATED } from './bars.mjs';
import { randomCandles, sketchedCandles } from './candle-bars.js';
import { answersTo, catalogue, engineOver, formulasOf } from './catalogue.mjs';
import { isPattern } from './differences.js';

const PRICES = ['open', 'high', 'low', 'close'];
const MOST_DECIMALS = 6;
/** How often the generated bars must bring each value that a pattern has. */
const LEAST_FIRINGS = 5;

/** Every value that each pattern has, apart from 0. */
const VALUES = [
  [[80, 100, -80, -100], 'ENGULFING HARAMI HARAMICROSS'],
  [[100, 200, -100, -200], 'HIKKAKE HIKKAKEMOD'],
  [
    [100],
    `3STARSINSOUTH 3WHITESOLDIERS CONCEALBABYSWALL DOJI DRAGONFLYDOJI GRAVESTONEDOJI HAMMER HOMINGPIGEON INVERTEDHAMMER
    LADDERBOTTOM LONGLEGGEDDOJI MATCHINGLOW MATHOLD MORNINGDOJISTAR MORNINGSTAR PIERCING RICKSHAWMAN STICKSANDWICH
    TAKURI UNIQUE3RIVER`,
  ],
  [
    [-100],
    `2CROWS 3BLACKCROWS ADVANCEBLOCK DARKCLOUDCOVER EVENINGDOJISTAR EVENINGSTAR HANGINGMAN IDENTICAL3CROWS INNECK ONNECK
    SHOOTINGSTAR STALLEDPATTERN THRUSTING UPSIDEGAP2CROWS`,
  ],
];
const valuesOf = (name) => VALUES.find(([, names]) => names.split(/\s+/).includes(name.slice(3)))?.[0] ?? [100, -100];

/**
 * The same bars in whole thousandths of a tick, unless they are unrounded. No pattern depends on the unit. But where
 * two lengths are equal in decimals, rounding decides TA-Lib's answer, and in this unit it rounds nothing.
 */
function inWholeUnits(bars) {
  const prices = PRICES.flatMap((name) => bars[name]);
  for (let ticks = 1; ticks <= 10 ** MOST_DECIMALS; ticks *= 10) {
    if (!prices.every((price) => Math.round(price * ticks) / ticks === price)) continue;
    return Object.fromEntries(
      PRICES.map((name) => [name, bars[name].map((price) => 1000 * Math.round(price * ticks))]),
    );
  }
  return bars;
}

const folder = process.argv[2];
const named = folder
  ? barsIn(folder, { every: 2 })
  : {
      ...GENERATED,
      'generated, of every shape in cents': randomCandles(random(1), { rows: 20_000 }),
      'generated, around the rare patterns in cents': sketchedCandles(random(2), { variations: 100 }),
    };
const labels = Object.keys(named);
const series = Object.values(named).map(({ open, high, low, close }) => ({ open, high, low, close }));
const engine = await engineOver(series);

const patterns = catalogue().filter(({ name }) => isPattern(name));
const calls = patterns.flatMap((entry) =>
  ('penetration' in entry.parameters ? [[entry.parameters.penetration], [0], [0.75]] : [[]]).map((args) => ({
    ...entry,
    args,
  })),
);
const answers = answersTo(calls, series.map(inWholeUnits));

for (const [index, call] of calls.entries()) {
  const [formula] = formulasOf(call, call.args);
  test(formula, async () => {
    const ours = (await engine.history(formula)).column('value').toArray();
    const firings = new Map();
    let first = 0;
    for (const [which, [theirs]] of answers[index].entries()) {
      const row = theirs.findIndex((value, row) => !Object.is(value, ours[first + row]));
      assert.equal(row, -1, `${labels[which]}, row ${row}: ${ours[first + row]}, where TA-Lib has ${theirs[row]}.`);
      first += theirs.length;
      for (const value of theirs) if (value) firings.set(value, 1 + (firings.get(value) ?? 0));
    }
    if (folder || call.args[0] !== call.parameters.penetration) return;
    assert.deepEqual(new Set(firings.keys()), new Set(valuesOf(call.name)));
    assert.ok(Math.min(...firings.values()) >= LEAST_FIRINGS, `It fired too seldom: ${[...firings].join('; ')}.`);
  });
}
