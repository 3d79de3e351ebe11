// The functions that the JavaScript peers have too, by our name for them.
import ti from 'technicalindicators';
import * as ts from 'trading-signals';
import { mapValues } from '../market.mjs';

const plain = (...all) => Object.fromEntries(all.map((Indicator) => [Indicator.name, made(Indicator)]));
const macd = (fast, slow, signal = 9) => new ts.MACD(new ts.EMA(fast), new ts.EMA(slow), new ts.EMA(signal));
const stochastic = (kPeriod, kSlowingPeriod, dPeriod = 1) =>
  new ts.StochasticOscillator({ kPeriod, kSlowingPeriod, dPeriod });
const made = (Indicator, pick) => [(...args) => new Indicator(...args), pick];

/** An indicator from the constant arguments, and where its answer is, given what `add` returned and the indicator. */
export const TRADING_SIGNALS = {
  ...plain(ts.SMA, ts.EMA, ts.RMA, ts.WMA, ts.TRIMA, ts.DEMA, ts.TEMA, ts.T3, ts.KAMA, ts.RSI, ts.CCI),
  ...plain(ts.ADX, ts.ATR, ts.NATR, ts.MFI, ts.AD),
  DIFF: made(ts.MOM),
  ROC: made(ts.ROC, (change) => 100 * change),
  // It divides the change by the new value, and not by the old.
  TRIX: made(ts.TRIX, (change) => change / (1 - change / 100)),
  MIN: made(ts.Period, (range) => range.lowest),
  MAX: made(ts.Period, (range) => range.highest),
  SLOPE: made(ts.LinearRegression, (line) => line.slope),
  MACD: [macd, (lines) => lines.macd],
  MACD_SIGNAL: [macd, (lines) => lines.signal],
  MACD_HIST: [macd, (lines) => lines.histogram],
  PPO: [(fastPeriod, slowPeriod) => new ts.PPO({ fastPeriod, slowPeriod })],
  WILLR: made(ts.WilliamsR),
  STOCH_K: [stochastic, (lines) => lines.stochK],
  STOCH_D: [stochastic, (lines) => lines.stochD],
  ULTOSC: [
    (shortPeriod, mediumPeriod, longPeriod) => new ts.UltimateOscillator({ shortPeriod, mediumPeriod, longPeriod }),
  ],
  PLUS_DI: made(ts.DX, (_, { pdi }) => 100 * pdi),
  MINUS_DI: made(ts.DX, (_, { mdi }) => 100 * mdi),
  AROON_UP: made(ts.Aroon, (lines) => lines.aroonUp),
  AROON_DOWN: made(ts.Aroon, (lines) => lines.aroonDown),
  SAR: [(accelerationStep, accelerationMax) => new ts.PSAR({ accelerationStep, accelerationMax })],
  BB_UPPER: made(ts.BollingerBands, (bands) => bands.upper),
  BB_LOWER: made(ts.BollingerBands, (bands) => bands.lower),
  TRANGE: made(ts.TR),
  OBV: [() => new ts.OBV(2)],
  ADOSC: [(fastPeriod, slowPeriod) => new ts.ADOSC({ fastPeriod, slowPeriod })],
};

/** A call of technicalindicators, with its names for the constant arguments, and the key of the answer in its rows. */
const called =
  (name, keys = ['period'], key = undefined) =>
  (columns, settings) => {
    const rows = ti[name]({
      ...columns,
      signalPeriod: 9,
      ...Object.fromEntries(keys.map((k, i) => [k, settings[i] ?? 9])),
    });
    return key ? rows.map((row) => row[key]) : rows;
  };
const MACD = ['fastPeriod', 'slowPeriod', 'signalPeriod'];

export const TECHNICAL_INDICATORS = {
  ...Object.fromEntries(
    ['SMA', 'EMA', 'WMA', 'RSI', 'ROC', 'SUM', 'TRIX', 'CCI', 'ATR', 'MFI', 'OBV'].map((name) => [
      name,
      called(name.toLowerCase()),
    ]),
  ),
  RMA: called('wema'),
  MIN: called('lowest'),
  MAX: called('highest'),
  STDDEV_POP: called('sd'),
  MACD: called('macd', MACD, 'MACD'),
  MACD_SIGNAL: called('macd', MACD, 'signal'),
  MACD_HIST: called('macd', MACD, 'histogram'),
  WILLR: called('williamsr'),
  STOCH_K: called('stochastic', ['period', 'signalPeriod'], 'd'),
  STOCHRSI: called('stochasticrsi', ['rsiPeriod', 'stochasticPeriod', 'kPeriod', 'dPeriod'], 'stochRSI'),
  PLUS_DI: called('adx', ['period'], 'pdi'),
  MINUS_DI: called('adx', ['period'], 'mdi'),
  ADX: called('adx', ['period'], 'adx'),
  SAR: called('psar', ['step', 'max']),
  BB_UPPER: called('bollingerbands', ['period', 'stdDev'], 'upper'),
  BB_LOWER: called('bollingerbands', ['period', 'stdDev'], 'lower'),
  TRANGE: called('truerange'),
  AD: called('adl'),
};

const call = (op, args) => `op.${op}(${args.join(', ')})`;

/** From the arguments: Arquero's expression, with the rows of its frame, and whether it ranks by the first argument. */
export const ARQUERO = {
  ...mapValues(
    {
      SUM: 'sum',
      PRODUCT: 'product',
      MIN: 'min',
      MAX: 'max',
      MEDIAN: 'median',
      SMA: 'mean',
      VAR: 'variance',
      STDDEV: 'stdev',
      STDDEV_POP: 'stdevp',
      COV: 'covariance',
      CORR: 'corr',
    },
    (op) =>
      (...args) => ({ text: call(op, args.slice(0, -1)), rows: args.at(-1) }),
  ),
  ...mapValues({ CUMSUM: 'sum', CUMPROD: 'product', CUMMAX: 'max', CUMMIN: 'min' }, (op) => (x) => ({
    text: call(op, [x]),
    rows: Infinity,
  })),
  ...mapValues(
    {
      LAG: 'lag',
      LEAD: 'lead',
      FILL: 'fill_down',
      CS_MEAN: 'mean',
      CS_SUM: 'sum',
      CS_MEDIAN: 'median',
      ABS: 'abs',
      SIGN: 'sign',
      SQRT: 'sqrt',
      FLOOR: 'floor',
      CEIL: 'ceil',
      LEAST: 'least',
      GREATEST: 'greatest',
      LOG: 'log',
      EXP: 'exp',
      POW: 'pow',
      ISNULL: 'is_nan',
    },
    (op) =>
      (...args) => ({ text: call(op, args) }),
  ),
  QUANTILE: (x, rows, q) => ({ text: `op.quantile(${x}, ${q})`, rows }),
  DIFF: (x, n) => ({ text: `${x} - op.lag(${x}, ${n})` }),
  NTILE: (_, n) => ({ text: `op.ntile(${n})`, ranks: true }),
  DECILE: () => ({ text: 'op.ntile(10)', ranks: true }),
  RANK: () => ({ text: 'op.rank()', ranks: true }),
  PERCENTILE: () => ({ text: '100 - 100 * op.percent_rank()', ranks: true }),
  ZSCORE: (x) => ({ text: `(${x} - op.mean(${x})) / op.stdev(${x})` }),
  DEMEAN: (x) => ({ text: `${x} - op.mean(${x})` }),
  SCALE: (x) => ({ text: `(${x}) / op.sum(op.abs(${x}))` }),
  CLIP: (x, low, high) => ({ text: `op.least(op.greatest(${x}, ${low}), ${high})` }),
  IF: (condition, a, b) => ({ text: `${condition} ? ${a} : ${b}` }),
  COALESCE: (a, b) => ({ text: `op.is_nan(${a}) ? ${b} : ${a}` }),
  ROUND: (x, digits) => ({ text: `op.round(${x} * 1e${digits}) / 1e${digits}` }),
};
