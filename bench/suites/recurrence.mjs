// RECUR beside the loop over typed arrays that one would write by hand. Both allocate their result.
import { recurrence } from '../../dist/index.js';
import { assertClose, compare, quick, selected, summarise } from '../harness.mjs';
import { bound, market } from '../market.mjs';

const { level } = recurrence({
  level: { initial: 'Close', step: '0.3 * Close + 0.7 * (PREV(level) + PREV(trend))' },
  trend: { initial: 0, step: '0.1 * (level - PREV(level)) + 0.9 * PREV(trend)' },
});

/** Each loop fills the rows of one series. A `floor` is a linear part of the step, which is not interpreted. */
const CASES = {
  'linear, decay': {
    formula: 'RECUR(0.9 * PREV(1) + Close, [Close])',
    loop(out, { Close }, begin, end) {
      let y = (out[begin] = Close[begin]);
      for (let i = begin + 1; i < end; i++) out[i] = y = 0.9 * y + Close[i];
    },
  },
  'linear, second order': {
    formula: 'RECUR(1.2 * PREV(1) - 0.5 * PREV(2) + Close, [0, 0])',
    loop(out, { Close }, begin, end) {
      for (let i = begin + 2, y = 0, before = 0; i < end; i++) {
        out[i] = Close[i] - 0.5 * before + 1.2 * y;
        before = y;
        y = out[i];
      }
    },
  },
  'non-linear, stock': {
    formula: 'RECUR(GREATEST(0, 0.9 * PREV(1) + Close - Open), [0])',
    loop(out, { Close, Open }, begin, end) {
      for (let i = begin + 1, y = 0; i < end; i++) out[i] = y = Math.max(0, 0.9 * y + Close[i] - Open[i]);
    },
  },
  'non-linear, trailing stop': {
    formula: 'RECUR(Close < PREV(1) ? Close * 0.9 : GREATEST(PREV(1), Close * 0.9), [Close * 0.9])',
    loop(out, { Close }, begin, end) {
      let y = (out[begin] = Close[begin] * 0.9);
      for (let i = begin + 1; i < end; i++) out[i] = y = Close[i] < y ? Close[i] * 0.9 : Math.max(y, Close[i] * 0.9);
    },
  },
  'non-linear, volatility': {
    formula: 'RECUR(SQRT(0.9 * PREV(1) ^ 2 + 0.1 * LOG(Close / Open) ^ 2), [0.01])',
    loop(out, { Close, Open }, begin, end) {
      let y = (out[begin] = 0.01);
      for (let i = begin + 1; i < end; i++) {
        const change = Math.log(Close[i] / Open[i]);
        out[i] = y = Math.sqrt(0.9 * y * y + 0.1 * change * change);
      }
    },
  },
  // The others forget how they started, which lets one series run in several lanes. This one does not.
  'non-linear, balance': {
    formula: 'RECUR(PREV(1) + LEAST(0.001 * PREV(1), Close), [1000])',
    floor: 'RECUR(PREV(1) + Close, [1000])',
    loop(out, { Close }, begin, end) {
      let y = (out[begin] = 1000);
      for (let i = begin + 1; i < end; i++) out[i] = y += Math.min(0.001 * y, Close[i]);
    },
  },
  'two states, Holt': {
    formula: level,
    loop(out, { Close }, begin, end) {
      let y = (out[begin] = Close[begin]);
      for (let i = begin + 1, trend = 0; i < end; i++) {
        const now = 0.3 * Close[i] + 0.7 * (y + trend);
        trend = 0.1 * (now - y) + 0.9 * trend;
        out[i] = y = now;
      }
    },
  },
};

const SHAPES = [
  { shape: '3,000 series', series: 3000, days: 2520, targets: { 'non-linear': 1 } },
  { shape: '3,000 series, one thread', series: 3000, days: 2520, threads: 1, targets: { 'non-linear': 1 } },
  { shape: 'one series', series: 1, days: 2_000_000, threads: 1, targets: { linear: 0.667, 'non-linear': 0.667 } },
  { shape: '100,000 short series, one thread', series: 100_000, days: 30, threads: 1, targets: {} },
];

for (const { shape, threads, targets, ...size } of SHAPES) {
  if (!Object.keys(CASES).some((name) => selected(`${name}, ${shape}`))) continue;
  const [series, days] = quick ? [Math.min(size.series, 40), Math.min(size.days, 300)] : [size.series, size.days];
  const { day, Open, Close } = market(series, days);
  const id = day.map((_, row) => row / days);
  const [engine] = await bound({ id, date: day, Open, Close }, { threads });
  const nonLinear = [];
  for (const [name, { formula, floor, loop }] of Object.entries(CASES)) {
    const run = () => {
      const [out, columns] = [new Float64Array(Close.length), { Open, Close }];
      for (let begin = 0; begin < out.length; begin += days) loop(out, columns, begin, begin + days);
      return out;
    };
    const check = (table, expected) => assertClose(table.column('value').toArray(), expected);
    const peers = { 'JavaScript loop': { run, check, target: targets[name.split(',')[0]] } };
    const result = await compare(`${name}, ${shape}`, {
      rows: Close.length,
      ours: () => engine.history(formula),
      peers,
    });
    if (name.startsWith('non-linear')) nonLinear.push(result);
    if (!floor || series > 1) continue;
    await compare(`${name} at the least: its addition alone, ${shape}`, {
      rows: Close.length,
      ours: () => engine.history(floor),
      peers: { 'JavaScript loop': { run, check: () => {} } },
    });
  }
  const least = targets['non-linear'];
  if (least) summarise(`non-linear RECUR, ${shape}`, nonLinear, 'JavaScript loop', { least });
  await engine.close();
}
