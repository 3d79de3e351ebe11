const [C, HL, HLC, HLCV] = [['Close'], ['High', 'Low'], ['High', 'Low', 'Close'], ['High', 'Low', 'Close', 'Volume']];
const same = (inputs, args, ...names) =>
  names.map((name) => [`${name}(${[...inputs, ...args].join(', ')})`, name, inputs, args]);

/**
 * Each formula that TA-Lib also has: its function there, the columns and arguments, and which output to take.
 * Where TA-Lib's function gives several outputs, all of ours are computed beside the first, so the work is the same.
 */
export const TALIB_CASES = [
  ...same(C, [14], 'SMA', 'EMA', 'WMA', 'DEMA', 'TEMA', 'TRIMA', 'KAMA', 'TRIX', 'RSI', 'CMO', 'ROC'),
  ...same(C, [14], 'SUM', 'MIN', 'MAX', 'LINEARREG'),
  ...same(HLC, [14], 'ATR', 'NATR', 'WILLR', 'CCI', 'ADX', 'PLUS_DI', 'MINUS_DI'),
  ...same(C, [5, 0.7], 'T3'),
  ...same(HLC, [], 'TRANGE'),
  ...same(HLC, [7, 14, 28], 'ULTOSC'),
  ...same(HL, [0.02, 0.2], 'SAR'),
  ...same(HLCV, [14], 'MFI'),
  ...same(HLCV, [], 'AD'),
  ...same(HLCV, [3, 10], 'ADOSC'),
  ...same(['Close', 'Volume'], [], 'OBV'),
  ['DIFF(Close, 14)', 'MOM', C, [14]],
  ['STDDEV_POP(Close, 14)', 'STDDEV', C, [14]],
  ['SLOPE(Close, 14)', 'LINEARREG_SLOPE', C, [14]],
  ['CORR(Close, Volume, 14)', 'CORREL', ['Close', 'Volume'], [14]],
  ['PPO(Close, 12, 26)', 'PPO', C, [12, 26, 1]],
  ['MACD(Close)', 'MACD', C, [12, 26, 9], 0, ['MACD_SIGNAL(Close)', 'MACD_HIST(Close)']],
  ['BB_UPPER(Close, 20, 2)', 'BBANDS', C, [20, 2, 2], 0, ['SMA(Close, 20)', 'BB_LOWER(Close, 20, 2)']],
  ['STOCH_K(High, Low, Close, 14, 3)', 'STOCH', HLC, [14, 3, 0, 3, 0], 0, ['STOCH_D(High, Low, Close, 14, 3, 3)']],
  ['STOCHRSI(Close, 14, 5)', 'STOCHRSI', C, [14, 5, 3], 0, ['SMA(STOCHRSI(Close, 14, 5), 3)']],
  ['AROON_UP(High, 14)', 'AROON', HL, [14], 1, ['AROON_DOWN(Low, 14)']],
].map(([formula, name, inputs, args, output = 0, beside = []]) => ({ formula, name, inputs, args, output, beside }));
