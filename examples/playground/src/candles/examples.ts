/** Indicators on the scale of the price. */
export const OVER: Record<string, string> = {
  Bollinger: 'BBANDS(Close, 20)',
  Averages: 'EMA(Close, 9); SMA(Close, 30)',
  Supertrend: 'SUPERTREND(High, Low, Close).supertrend',
  'Longer bars': 'm15.High; m15.Low',
};

/** Indicators with a scale of their own. */
export const BELOW: Record<string, string> = {
  RSI: 'RSI(Close, 14)',
  MACD: 'MACD(Close)',
  Stochastic: 'STOCH(High, Low, Close)',
  'Against the rest': 'DEMEAN(ROC(Close, 30))',
};
