import { cumsum, poissonCdf, poissonQuantile } from 'quantframe/arrays';

/** The share of outcomes within each band of the fan, the widest first. */
export const BANDS = [0.99, 0.95, 0.8, 0.5];
const MOST_BARS = 80;

/** For each period: the mean, the edges of each band, and the stock that meets demand with the chance `service`. */
export function fanOf(means: number[], cumulative: boolean, service: number) {
  const start = performance.now();
  // A sum of independent Poisson counts is Poisson too.
  const rates = cumulative ? cumsum(means) : Float64Array.from(means);
  // Nothing is known of a total that takes in a week without a forecast.
  if (cumulative && means.includes(Number.NaN)) rates.fill(Number.NaN, means.findIndex(Number.isNaN));
  const edges = BANDS.flatMap((share) => [0.5 + share / 2, 0.5 - share / 2].map((p) => poissonQuantile(p, rates)));
  const stock = poissonQuantile(service, rates);
  return { periods: means.map((_, i) => i + 1), rates, edges, stock, ms: performance.now() - start };
}

/** A fan chart's numbers. */
export type Fan = ReturnType<typeof fanOf>;

/** One period's distribution. Each bar is the chance of `width` counts, and one of the bars ends at `stock`. */
export function barsOf(rate: number, stock: number) {
  const [low, high] = poissonQuantile([0.0002, 0.9998], rate);
  const width = Math.ceil((high - low + 1) / MOST_BARS);
  const below = Math.ceil((stock - low + 1) / width);
  const bounds = Array.from(
    { length: below + Math.ceil((high - stock) / width) + 2 },
    (_, i) => stock + (i - below) * width,
  );
  const cdf = poissonCdf(bounds, rate);
  const counts = bounds.slice(1);
  return { counts, chances: counts.map((_, i) => cdf[i + 1] - cdf[i]), width, enough: cdf[below] };
}
