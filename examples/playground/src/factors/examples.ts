/** Factors to start from. */
export const EXAMPLES: Record<string, string> = {
  Momentum: 'ROC(Price, 60)',
  'Within sectors': 'ZSCORE(ROC(Price, 60), by = Sector)',
  'For its risk': 'ROC(Price, 60) / STDDEV(ROC(Price, 1), 60)',
  Reversal: '-ROC(Price, 5)',
  'Low volatility': '-STDDEV(ROC(Price, 1), 60)',
  'Unusual volume': 'SMA(Volume, 5) / SMA(Volume, 60)',
};
