import { nbinomQuantile } from 'quantframe/arrays';

const DAYS = 728;
const DAY_MS = 86_400_000;

/** Made-up items: each one's mean demand on a day, counted from a Monday, and its variance over that mean. */
const ITEMS: Record<string, [mean: (day: number) => number, dispersion: number]> = {
  Bread: [(day) => (day % 7 < 5 ? 22 : 48), 1.6],
  Coffee: [(day) => 30 - 3 * (day % 7), 1],
  Jam: [() => 0.8, 4],
  'Oat milk': [(day) => 4 + day / 20, 1.5],
  Soup: [(day) => 18 + 10 * Math.cos((2 * Math.PI * day) / 364), 1.3],
  Tea: [() => 6, 1],
};

/** Two years of made-up daily sales, up to last Sunday. */
export function generateSales() {
  let seed = 1;
  const random = () => (seed = (48_271 * seed) % 2_147_483_647) / 2_147_483_647;
  const today = Math.floor(Date.now() / DAY_MS);
  // Day 0 of Unix time was a Thursday.
  const start = today - ((today + 3) % 7) - DAYS;
  const days = Array.from({ length: DAYS }, (_, day) => day);
  const rows = Object.entries(ITEMS).flatMap(([item, [meanOn, dispersion]]) =>
    days.map((day) => ({ item, day, mean: meanOn(day), variance: dispersion * meanOn(day) })),
  );
  const [means, variances] = [rows.map(({ mean }) => mean), rows.map(({ variance }) => variance)];
  return {
    item: rows.map(({ item }) => item),
    date: rows.map(({ day }) => new Date((start + day) * DAY_MS)),
    sold: nbinomQuantile(rows.map(random), means, variances),
  };
}
