/** The minutes in which a ticker of examples/live-bars.mjs closes over its VWAP, worked out by plain loops. */
export function generatedCrossings() {
  const crossings = [];
  const tickers = Array.from({ length: 20 }, () => ({ total: 0, wasOver: true }));
  for (let minute = 0; minute < 30; minute++) {
    for (const [i, ticker] of tickers.entries()) {
      const prices = Array.from({ length: 12 }, (_, tick) => Math.sin((60 * minute + 5 * tick) / (150 + 9 * i)));
      for (const price of prices) ticker.total += price;
      const isOver = prices.at(-1) > ticker.total / (12 * (minute + 1));
      const time = new Date(Date.UTC(2024, 4, 1, 13, 30 + minute)).toISOString();
      if (isOver && !ticker.wasOver) crossings.push(`${time} GEN${i}`);
      ticker.wasOver = isOver;
    }
  }
  return crossings.sort();
}
