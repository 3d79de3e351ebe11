import { TALIB_CASES } from './talib-cases.mjs';

/** Where Wickra's name, arguments or order of outputs are not TA-Lib's, by TA-Lib's name. */
const DIFFERENCES = {
  AD: { name: 'ADL' },
  ADOSC: { name: 'ChaikinOscillator' },
  AROON: { name: 'Aroon', output: 0 },
  BBANDS: { name: 'BollingerBands', args: [20, 2] },
  CORREL: { name: 'PearsonCorrelation' },
  KAMA: { args: [14, 2, 30] },
  LINEARREG: { name: 'LinearRegression' },
  LINEARREG_SLOPE: { name: 'LinRegSlope' },
  PPO: { args: [12, 26] },
  SAR: { name: 'PSAR', inputs: ['High', 'Low', 'Close'], args: [0.02, 0.02, 0.2] },
  STDDEV: { name: 'StdDev' },
  TRANGE: { name: 'TrueRange' },
  ULTOSC: { name: 'UltimateOscillator' },
  WILLR: { name: 'WilliamsR' },
};

/** Wickra lacks these, defines or starts them in another way, or gives other outputs with them. */
const UNLIKE = ['ADX', 'CMO', 'MAX', 'MIN', 'OBV', 'STOCH', 'STOCHRSI', 'SUM'];

/** Those of TALIB_CASES that Wickra computes too, in its terms. */
export const WICKRA_CASES = TALIB_CASES.filter(({ name }) => !UNLIKE.includes(name)).map((item) => ({
  ...item,
  ...DIFFERENCES[item.name],
}));
