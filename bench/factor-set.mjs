import { expr } from '../dist/index.js';

const gain = '(Close / LAG(Close, 1) - 1)';
const gap = '(Open / LAG(Close, 1) - 1)';
const session = '(Close / Open - 1)';
const range = '((High - Low) / Close)';
const traded = '(Close * Volume)';
const excess = `DEMEAN(${gain})`;
const risk = `STDDEV(${gain}, 20)`;
const momentum = (n) => `(Close / LAG(Close, ${n}) - 1)`;
const channel = (n) => `((Close - MIN(Low, ${n})) / (MAX(High, ${n}) - MIN(Low, ${n})))`;
const stretch = '((Close - SMA(Close, 20)) / STDDEV(Close, 20))';
const surge = '(Volume / SMA(Volume, 20))';
const trend = '(EMA(Close, 8) / EMA(Close, 21) - 1)';
const illiquidity = `SMA(ABS(${gain}) / ${traded} * 1e9, 20)`;

/** Fifty factors that were made up for this benchmark. They are a workload, and predict nothing. */
export const FACTORS = [
  // Along time alone.
  momentum(20),
  `LAG(${momentum(100)}, 20)`,
  `${momentum(60)} / ${risk}`,
  `STDDEV(${gain}, 10) / STDDEV(${gain}, 60)`,
  `SQRT(SMA(LEAST(${gain}, 0) * LEAST(${gain}, 0), 40))`,
  `SQRT(SMA(LOG(High / Low) * LOG(High / Low), 20))`,
  stretch,
  `${channel(20)} - ${channel(60)}`,
  'Close / MAX(Close, 120) - 1',
  `${trend} - EMA(${trend}, 5)`,
  `ABS(DIFF(Close, 15)) / SUM(ABS(DIFF(Close, 1)), 15)`,
  `SUM(SIGN(${gain}) * Volume, 30) / SUM(Volume, 30)`,
  `Close * SUM(Volume, 10) / SUM(${traded}, 10) - 1`,
  `CORR(${gain}, LAG(${gain}, 1), 40)`,
  `CORR(${range}, ${surge}, 20)`,
  `WMA(${session} - ${gap}, 10)`,
  `TS_RANK(${range}, 15) * SIGN(${session})`,
  `SMA(IF(${gain} > 0, ${range}, -${range}), 25)`,
  `MAX(${gain}, 20) + MIN(${gain}, 20)`,
  `LOG(${illiquidity})`,
  // Across ids, of something along time.
  `PERCENTILE(${momentum(20)})`,
  `PERCENTILE(${risk})`,
  `PERCENTILE(${illiquidity})`,
  `PERCENTILE(${trend} / ${risk})`,
  `PERCENTILE(${channel(60)}) - PERCENTILE(${momentum(20)})`,
  `PERCENTILE(${surge}) * SIGN(${gain})`,
  `ZSCORE(${momentum(60)})`,
  `ZSCORE(LOG(SMA(${traded}, 20)))`,
  `ZSCORE(${momentum(60)}) - 0.5 * ZSCORE(${momentum(5)}) - ZSCORE(${risk})`,
  `GREATEST(LEAST(ZSCORE(${stretch}), 2), -2)`,
  `DEMEAN(SMA(${range}, 10))`,
  `DEMEAN(${channel(20)}) * ${surge}`,
  `SCALE(1 / ${risk})`,
  `SCALE(DEMEAN(${trend}))`,
  `IF(PERCENTILE(${risk}) > 50, -${stretch}, ${momentum(60)})`,
  // Along time, of something across ids.
  `SUM(${excess}, 60)`,
  `STDDEV(${excess}, 40)`,
  `COV(${gain}, ${gain} - ${excess}, 60) / VAR(${gain} - ${excess}, 60)`,
  `DIFF(PERCENTILE(${momentum(20)}), 5)`,
  `SMA(PERCENTILE(${surge}), 10)`,
  `EMA(ZSCORE(${gain}), 12)`,
  `CORR(ZSCORE(${gain}), ZSCORE(${range}), 30)`,
  `TS_RANK(ZSCORE(${risk}), 10)`,
  // Across, along and across again.
  `PERCENTILE(SUM(${excess}, 60) / STDDEV(${excess}, 40))`,
  `ZSCORE(WMA(${excess} * ${surge}, 12))`,
  `PERCENTILE(CORR(${excess}, ${surge}, 25))`,
  `SCALE(DEMEAN(SMA(PERCENTILE(${surge}), 10)))`,
  `ZSCORE(MAX(ZSCORE(${gain}), 15) + MIN(ZSCORE(${gain}), 15))`,
  `SMA(ZSCORE(STDDEV(${excess}, 40)), 5) * SIGN(${trend})`,
  `EMA(SCALE(DEMEAN(DIFF(ZSCORE(${momentum(60)}), 10))), 6)`,
];

/** A formula with the same passes over its rows, but in which each window only lags, and each cross-section only demeans. */
export function cheapest(formula) {
  const text = ({ kind, name, value, args }) => {
    if (!args) return kind === 'literal' ? String(value) : name;
    const own = args.map(text);
    if (/^(SUM|[SWE]MA|MIN|MAX|VAR|STDDEV|COV|CORR|TS_RANK)$/.test(name))
      return `LAG(${own.slice(0, -1).join(' * ')}, ${own.at(-1)})`;
    if (/^(ZSCORE|SCALE)$/.test(name)) return `DEMEAN(${own})`;
    if (/^[A-Z]/.test(name)) return `${name}(${own})`;
    return name === 'unary-' ? `(-${own})` : `(${own.join(` ${name} `)})`;
  };
  return text(expr(formula).node);
}

/**
 * Formulas as the steps that bench/python/steps.py reads: each distinct column, number and call once, after its
 * arguments, which it names by position. So every peer is told which parts are shared.
 */
export function nodesBeneath(formulas) {
  const positions = new Map();
  const visit = (node) => {
    const step = node.kind === 'literal' ? { value: node.value } : { name: node.name, args: node.args?.map(visit) };
    const key = JSON.stringify(step);
    if (!positions.has(key)) positions.set(key, positions.size);
    return positions.get(key);
  };
  const outputs = formulas.map((formula) => visit(expr(formula).node));
  return { steps: Array.from(positions.keys(), (key) => JSON.parse(key)), outputs };
}
