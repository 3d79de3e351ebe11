import { market, random } from './market.mjs';

const PRICES = ['Open', 'High', 'Low', 'Close'];

/** A generated market with numbers for ids and days, which is quick to make at any size. */
function panel(series, days) {
  const { day, Open, High, Low, Close, Volume } = market(series, days, 1, { labels: false });
  return { id: day.map((_, row) => row / days), date: day, Open, High, Low, Close, Volume };
}

function kept(columns, keeps) {
  const mask = Uint8Array.from(columns.id, (_, row) => keeps(row));
  return Object.fromEntries(
    Object.entries(columns).map(([name, cells]) => [name, cells.filter((_, row) => mask[row])]),
  );
}

function changed(columns, change) {
  const next = random(3);
  for (let row = 0; row < columns.id.length; row++) {
    const draw = next();
    for (const name of PRICES) columns[name][row] = change(columns[name], row, draw);
  }
  return columns;
}

/** Shapes of data that no code was written for, by name. `scale` shrinks them. The first is the yardstick. */
export const SHAPES = {
  regular: (scale) => panel(3000 * scale, 2520),
  'one long series': (scale) => panel(1, 10_000_000 * scale),
  'many short series': (scale) => panel(200_000 * scale, 30),
  small: () => panel(50, 250),
  // Each series lists and ends at random, and has no row on a third of its days.
  ragged: (scale) => {
    const [columns, next] = [panel(6000 * scale, 2520), random(2)];
    const spans = Array.from({ length: 6000 * scale }, () => [1260 * next() ** 2, 2520 - 1260 * next() ** 2]);
    const { id, date } = columns;
    return kept(columns, (row) => date[row] >= spans[id[row]][0] && date[row] < spans[id[row]][1] && next() > 1 / 3);
  },
  '5% missing': (scale) => changed(panel(3000 * scale, 2520), (x, row, draw) => (draw < 0.05 ? Number.NaN : x[row])),
  'ties and outliers': (scale) =>
    changed(panel(3000 * scale, 2520), (x, row, draw) => (draw < 0.001 ? 1e12 : 20 * Math.ceil(x[row] / 20))),
  // After its first 100 rows a series never moves, so the averages of its moves decay into denormals.
  'long flat stretches': (scale) =>
    changed(panel(300 * scale, 25_200), (x, row) => (row % 25_200 < 100 ? x[row] : x[row - 1])),
};
