/** Formulas to start from. They read only Price, so they work on any file too. */
export const EXAMPLES: Record<string, string> = {
  'RSI deciles': 'DECILE(RSI(Price, 14))',
  Oversold: 'RSI(Price, 14) < 30',
  Momentum: 'ROC(LAG(Price, 21), 231)',
  Volatility: 'STDDEV(ROC(Price, 1), 60) * SQRT(252)',
  Beta: 'BETA(ROC(Price, 1), CS_MEAN(ROC(Price, 1)), 120)',
  Drawdown: '100 * DRAWDOWN(Price)',
  Blend: 'ZSCORE(ROC(Price, 120)) - ZSCORE(STDDEV(ROC(Price, 1), 60))',
  'Trailing stop': 'Price / RECUR(Price < PREV(1) ? 0.9 * Price : GREATEST(PREV(1), 0.9 * Price), [0.9 * Price])',
};
