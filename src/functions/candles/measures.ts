// The words in which patterns are written. A digit after one counts bars back: `close2` is the close two bars ago.

/** The measures of a candle. Those that are averages cover the bars before it, with TA-Lib's lengths and factors. */
const MEASURES: Readonly<Record<string, string>> = {
  top: 'GREATEST(open, close)',
  bottom: 'LEAST(open, close)',
  body: 'ABS(close - open)',
  range: 'high - low',
  upperShadow: 'high - top',
  lowerShadow: 'bottom - low',

  usualBody: '0.1 * LAG(SUM(body, 10))',
  usualRange: '0.1 * LAG(SUM(range, 10))',
  usualShadow: '0.5 * (usualRange - usualBody)',
  recentRange: '0.2 * LAG(SUM(range, 5))',
  // The most that a doji's body, or a shadow that is as good as none, can measure.
  tiny: '0.1 * usualRange',
  // Distances between prices.
  equal: '0.05 * recentRange',
  near: '0.2 * recentRange',
  far: '0.6 * recentRange',

  white: 'close >= open',
  black: 'close < open',
  long: 'body > usualBody',
  short: 'body < usualBody',
  doji: 'body <= tiny',
  shavenHead: 'upperShadow < tiny',
  shavenBottom: 'lowerShadow < tiny',
  marubozu: 'shavenHead && shavenBottom && long',
  // Its body is clear of the one before.
  gapsUp: 'bottom > top1',
  gapsDown: 'top < bottom1',
  opensInBody: 'open > bottom1 && open < top1',
  // Its whole range is within the one before.
  inside: 'high < high1 && low > low1',
  signOfColour: 'IF(white, 100, -100)',
};

/** What each word becomes when the chart is turned upside down. */
const OPPOSITES: Readonly<Record<string, string>> = {
  open: '-open',
  close: '-close',
  high: '-low',
  low: '-high',
  top: '-bottom',
  bottom: '-top',
  upperShadow: 'lowerShadow',
  lowerShadow: 'upperShadow',
  white: 'black',
  black: 'white',
  shavenHead: 'shavenBottom',
  shavenBottom: 'shavenHead',
  gapsUp: 'gapsDown',
  gapsDown: 'gapsUp',
};

/** A condition with the chart turned upside down, which makes a bullish pattern its bearish twin. */
export function mirrored(condition: string): string {
  return condition.replace(/[a-z]+/gi, (word) => OPPOSITES[word] ?? word);
}

/** The furthest that a pattern reads back. */
const MOST_BARS_BACK = 4;

function termsOf(measures: Readonly<Record<string, string>>): Record<string, string> {
  const terms = { ...measures };
  for (const name of ['open', 'high', 'low', 'close', ...Object.keys(measures)]) {
    for (let back = 1; back <= MOST_BARS_BACK; back++) terms[name + back] = `LAG(${name}, ${back})`;
  }
  return terms;
}

/** The measures, and each of them and of the four prices on the bars before. */
export const CANDLE_TERMS: Readonly<Record<string, string>> = /* @__PURE__ */ termsOf(MEASURES);
