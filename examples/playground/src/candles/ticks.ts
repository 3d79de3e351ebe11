import { noise } from '../market';

/** The made-up ids that trade. */
export const IDS = ['ACME', 'BOLT', 'CORE', 'DUNE'];
const STEP_MS = 10_000;
const HOUR_MS = 3_600_000;
/** How many steps make the 40 hours of trades before the chart opens. */
export const PAST_STEPS = (40 * HOUR_MS) / STEP_MS;

/** Gives a function that makes up the next steps of trading, in each of which every id trades once. */
export function tickSource() {
  const next = noise(20_160_607);
  const stocks = IDS.map((id) => ({ id, price: 80 * Math.exp(0.4 * next()), trend: 0 }));
  let now = Math.floor(Date.now() / HOUR_MS) * HOUR_MS - PAST_STEPS * STEP_MS;
  const step = () => {
    const [time, market] = [new Date(now), 0.0002 * next()];
    now += STEP_MS;
    return stocks.map((stock) => {
      stock.trend = 0.99 * stock.trend + 0.000003 * next();
      const move = market + stock.trend + 0.0004 * next();
      stock.price *= 1 + move;
      const size = Math.round(100 * Math.exp(0.6 * next() + 1500 * Math.abs(move)));
      return { id: stock.id, time, price: Math.round(100 * stock.price) / 100, size };
    });
  };
  return (steps: number) => Array.from({ length: steps }, step).flat();
}
