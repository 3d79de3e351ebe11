import { mapValues, market, random, shuffled } from '../market.mjs';

const PRICES = ['Open', 'High', 'Low', 'Close'];

/** A generated market with numbers for ids and days, which is quick to make at any size. */
function panel(series, days) {
  const { day, Open, High, Low, Close, Volume } = market(Math.round(series), Math.round(days), 1, { labels: false });
  return { id: day.map((_, row) => row / Math.round(days)), date: day, Open, High, Low, Close, Volume };
}

const regular = (scale) => panel(3000 * scale, 2520);
const lengthy = (scale) => panel(300 * scale, 25_200);

/** Each series lists and ends at random, and has no row on a third of its days. */
function ragged(scale) {
  const [columns, next] = [regular(2 * scale), random(2)];
  const spans = Array.from({ length: columns.id.at(-1) + 1 }, () => [1260 * next() ** 2, 2520 - 1260 * next() ** 2]);
  const listed = (day, [from, to]) => day >= from && day < to;
  const mask = columns.date.map((day, row) => listed(day, spans[columns.id[row]]) && next() > 1 / 3);
  return mapValues(columns, (cells) => cells.filter((_, row) => mask[row]));
}

const changed = (make, change) => (scale) => {
  const [columns, next] = [make(scale), random(3)];
  for (let row = 0; row < columns.id.length; row++) {
    const draw = next();
    for (const name of PRICES) columns[name][row] = change(columns[name], row, draw);
  }
  return columns;
};

/**
 * Shapes of data that no code was written for. The first is the yardstick. `make` gives a share of the full size, in
 * order of id and date. With `gaps`, an id's newest value need not be on the last date. `window` replaces each case's own.
 */
export const SHAPES = {
  regular: { make: regular },
  long: { make: (scale) => panel(1, 10_000_000 * scale) },
  short: { make: (scale) => panel(200_000 * scale, 30) },
  small: { make: () => panel(50, 250) },
  ragged: { make: ragged, gaps: true },
  missing: { make: changed(regular, (x, row, draw) => (draw < 0.05 ? Number.NaN : x[row])), gaps: true },
  shuffled: { make: regular, shuffles: true },
  // Prices move in steps of 20, and one in a thousand is an outlier.
  ties: {
    make: changed(regular, (x, row, draw) => (draw < 0.001 ? 1e12 : 20 * Math.ceil(x[row] / 20))),
  },
  // After its first 100 rows a series never moves, so the averages of its moves decay into denormals.
  flat: { make: changed(lengthy, (x, row) => (row % 25_200 < 100 ? x[row] : x[row - 1])) },
  ...Object.fromEntries([2, 100, 5000].map((window) => [`window ${window}`, { make: lengthy, window }])),
};

/**
 * A shape's columns as they are `given` to an interface, and `sorted`, with the rows [begin, end) of each series.
 * `placeOf` finds a sorted row among the given ones.
 */
export function dataOf(shape, sorted) {
  const { id } = sorted;
  const series = [];
  for (let begin = 0, end = 1; end <= id.length; end++) {
    if (id[end] === id[begin]) continue;
    series.push([begin, end]);
    begin = end;
  }
  const data = { ...SHAPES[shape], shape, rows: id.length, series, sorted, given: sorted, placeOf: (row) => row };
  if (!data.shuffles) return data;
  const { origin, ...given } = shuffled({ ...sorted, origin: id.map((_, row) => row) });
  return { ...data, given, placeOf: (row) => origin.indexOf(row) };
}
