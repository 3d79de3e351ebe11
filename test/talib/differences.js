// Where this library is not TA-Lib. docs/migrating.md says the same to users.

/** TA-Lib's functions that are not here under their names, each with the formula that gives its first output. */
export const EXCEPTIONS = {
  ADD: 'high + low',
  SUB: 'high - low',
  MULT: 'high * low',
  DIV: 'high / low',
  MAXINDEX: 'row - ARGMAX(close, 30)',
  MININDEX: 'row - ARGMIN(close, 30)',
  MINMAXINDEX: 'row - ARGMIN(close, 30)',
  BETA: 'BETA(ROCP(low, 1), ROCP(high, 1), 5)',
  STDDEV: 'STDDEV_POP(close, 5)',
  VAR: 'STDDEV_POP(close, 5) ^ 2',
  PERCENTILE: 'QUANTILE(close, 100, (CEIL(50 / 100 * 100) - 1) / (100 - 1))',
};

/** Candlestick patterns count lengths as equal if they differ only by rounding. patterns.mjs compares their values. */
export const isPattern = (name) => name.startsWith('CDL');

/** These need their period, since without one they would be taken for aggregates. */
export const WITHOUT_DEFAULTS = ['SUM', 'MIN', 'MAX', 'MEDIAN'];

/** These start as the textbook does, and converge to TA-Lib's values. */
export const START_DIFFERENTLY = ['MACD', 'ADOSC', 'ADX', 'PLUS_DI', 'MINUS_DI'];

/** So do these, with a type of average that never forgets its start. TA-Lib starts it as late as it can. */
export const START_AVERAGES_SOONER = ['MACDEXT', 'KSTEXT', 'MAVP'];

/** These are missing, where TA-Lib gives a placeholder, once the price or the volume stands still. */
export const UNDEFINED_AT_REST = ['BOP', 'IBS', 'STOCHRSI', 'BETA', 'MARKETFI', 'PVO'];

/** On a series that rests at 0 or 100, KAMA, MAMA and VIDYA take their weights from rounding errors. */
export const isIllConditioned = (name, args) => name === 'STOCHRSI' && [6, 7, 14].includes(args.at(-1));
