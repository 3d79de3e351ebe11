// Plain definitions of the functions of typed columns, over cells as users see them. Null is missing.

const DAY = 86_400_000;
const chars = (text) => [...text];
const total = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => total(values) / values.length;

/** A time's wall clock in a zone, as a Date whose UTC fields show it. */
function wall(time, zone) {
  const text = new Date(time).toLocaleString('sv-SE', { timeZone: zone ?? 'UTC' });
  return new Date(`${text.replace(' ', 'T')}Z`);
}

/** The instant at which a zone's clock shows a time, found by trying every half hour near it. */
function instant(local, zone) {
  for (let time = local - 15 * 3_600_000; ; time += 1_800_000) if (+wall(time, zone) >= local) return new Date(time);
}

const midnight = (time, zone) => Math.floor(wall(time, zone) / DAY) * DAY;
const dayOfYear = (date) => Math.floor((date - Date.UTC(date.getUTCFullYear())) / DAY) + 1;
const ofWall = (read) => (time, zone) => read(wall(time, zone));

function weekOfYear(date) {
  let thursday = new Date(+date - 3 * DAY);
  while (thursday.getUTCDay() !== 4) thursday = new Date(+thursday + DAY);
  return Math.ceil(dayOfYear(thursday) / 7);
}

function converted(x, type) {
  if (type === 'string') return x instanceof Date ? x.toISOString() : String(x);
  return Math.abs(x) < 2 ** 31 ? Math.trunc(x) : null;
}

/** Reads `dd/MM/yyyy HH:mm`, or the same with the month first. */
function stamp(text, pattern, zone) {
  const [a, b, year, hour, minute] = text.split(/\D/).map(Number);
  const [day, month] = pattern.startsWith('d') ? [a, b] : [b, a];
  return month > 12 ? null : instant(Date.UTC(year, month - 1, day, hour, minute), zone);
}

/** Writes `dd/MM/yyyy HH:mm`. */
const stampOf = (time, zone) =>
  wall(time, zone)
    .toISOString()
    .replace(/(\d+)-(\d+)-(\d+)T(\d+:\d+).*/, '$3/$2/$1 $4');
const lastDay = (date) => new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0));
const filler = (x, length, pad) => chars(pad.repeat(length)).slice(0, Math.max(0, length - chars(x).length));

/** A cell from one cell of each input, none of them missing, and the constants. Lengths of time are a month. */
export const ROW_WISE = {
  upper: (x) => x.toUpperCase(),
  lower: (x) => x.toLowerCase(),
  trim: (x) => x.replace(/^ +| +$/g, ''),
  length: (x) => chars(x).length,
  substring: (x, position, count) =>
    chars(x)
      .slice(position - 1, position - 1 + count)
      .join(''),
  replace: (x, part, replacement) => x.split(part).join(replacement),
  concat: (...parts) => parts.join(''),
  contains: (x, part) => x.split(part).length > 1,
  startsWith: (x, prefix) => x.slice(0, prefix.length) === prefix,
  endsWith: (x, suffix) => x.slice(-suffix.length) === suffix,
  like: (x, pattern) => new RegExp(`^${pattern.replaceAll('_', '.').replaceAll('%', '.*')}$`, 'su').test(x),
  concatWs: (separator, ...parts) => parts.filter((part) => part !== null).join(separator),
  splitPart: (x, delimiter, n) => x.split(delimiter)[n - 1] ?? '',
  lpad: (x, length, pad) => [...filler(x, length, pad), ...x].slice(0, length).join(''),
  rpad: (x, length, pad) => [...x, ...filler(x, length, pad)].slice(0, length).join(''),
  instr: (x, part) => chars(x).indexOf(part) + 1,
  rlike: (x, pattern) => new RegExp(pattern, 'u').test(x),
  regexpExtract: (x, pattern, group) => x.match(new RegExp(pattern, 'u'))?.[group] ?? '',
  regexpReplace: (x, pattern, replacement) => x.replace(new RegExp(pattern, 'gu'), replacement),
  toTimestamp: stamp,
  tryToTimestamp: stamp,
  dateFormat: (time, _, zone) => stampOf(time, zone),
  unixTimestamp: (time) => Math.floor(time / 1000),
  fromUnixtime: (seconds, _, zone) => stampOf(1000 * Math.trunc(seconds), zone),
  lastDay: ofWall(lastDay),
  monthsBetween(end, start, _, zone) {
    const [a, b] = [wall(end, zone), new Date(start)];
    const months = 12 * (a.getUTCFullYear() - b.getUTCFullYear()) + a.getUTCMonth() - b.getUTCMonth();
    const days = a.getUTCDate() - b.getUTCDate();
    if (days === 0 || [a, b].every((date) => date.getUTCDate() === lastDay(date).getUTCDate())) return months;
    return Number((months + (days + (a % DAY) / DAY) / 31).toFixed(8));
  },
  year: ofWall((date) => date.getUTCFullYear()),
  quarter: ofWall((date) => Math.ceil((date.getUTCMonth() + 1) / 3)),
  month: ofWall((date) => date.getUTCMonth() + 1),
  weekOfYear: ofWall(weekOfYear),
  dayOfYear: ofWall(dayOfYear),
  dayOfMonth: ofWall((date) => date.getUTCDate()),
  dayOfWeek: ofWall((date) => date.getUTCDay() + 1),
  hour: ofWall((date) => date.getUTCHours()),
  minute: ofWall((date) => date.getUTCMinutes()),
  second: ofWall((date) => date.getUTCSeconds()),
  dateTrunc: (_, time, zone) => instant(new Date(midnight(time, zone)).setUTCDate(1), zone),
  dateAdd(time, _, zone) {
    const date = wall(time, zone);
    const lastDay = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 2, 0)).getUTCDate();
    return instant(date.setUTCMonth(date.getUTCMonth() + 1, Math.min(date.getUTCDate(), lastDay)), zone);
  },
  dateDiff: (end, start, zone) => (midnight(end, zone) - Date.parse(start)) / DAY,
  toDate: (time, _, zone) => new Date(midnight(time, zone)),
  cast: converted,
  tryCast: converted,
  isIn: (x, values) => values.includes(x),
};

const present = (xs) => xs.filter((x) => x !== null);
const ofPresent = (reduce) => (xs, setting) => (present(xs).length > 0 ? reduce(present(xs), setting) : null);

function quantile(xs, fraction) {
  const sorted = xs.toSorted((a, b) => a - b);
  const at = fraction * (xs.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

function covariance(xs, ys, lost) {
  const rows = [...xs.keys()].filter((row) => xs[row] !== null && ys[row] !== null);
  const [a, b] = [xs, ys].map((values) => rows.map((row) => values[row]));
  return a.length > lost ? total(a.map((x, i) => (x - mean(a)) * (b[i] - mean(b)))) / (a.length - lost) : null;
}

const root = (value) => (value === null ? null : Math.sqrt(value));

/** One cell from the cells of a group, in order, and the constants. */
export const AGGREGATES = {
  count: (xs) => present(xs).length,
  countDistinct: (xs) => new Set(present(xs)).size,
  sum: ofPresent(total),
  avg: ofPresent(mean),
  min: ofPresent((xs) => Math.min(...xs)),
  max: ofPresent((xs) => Math.max(...xs)),
  minBy: (xs, keys) => xs[keys.indexOf(Math.min(...keys))],
  maxBy: (xs, keys) => xs[keys.indexOf(Math.max(...keys))],
  mode: ofPresent((xs) => {
    const times = (x) => xs.filter((other) => other === x).length;
    return xs.toSorted((a, b) => times(b) - times(a) || a - b)[0];
  }),
  first: (xs, ignoreNulls) => (ignoreNulls ? present(xs) : xs).at(0) ?? null,
  last: (xs, ignoreNulls) => (ignoreNulls ? present(xs) : xs).at(-1) ?? null,
  median: ofPresent((xs) => quantile(xs, 0.5)),
  percentile: ofPresent(quantile),
  stddev: (xs) => root(covariance(xs, xs, 1)),
  stddevPop: (xs) => root(covariance(xs, xs, 0)),
  variance: (xs) => covariance(xs, xs, 1),
  variancePop: (xs) => covariance(xs, xs, 0),
  covariance: (xs, ys) => covariance(xs, ys, 1),
  corr(xs, ys) {
    const [a, b] = [
      xs.map((x, row) => (ys[row] === null ? null : x)),
      ys.map((y, row) => (xs[row] === null ? null : y)),
    ];
    const spread = covariance(a, a, 1) * covariance(b, b, 1);
    return spread > 0 ? covariance(a, b, 1) / Math.sqrt(spread) : null;
  },
};

function nth(xs, n, ignoreNulls, fallback = null) {
  const counted = ignoreNulls ? present(xs) : xs;
  return n <= counted.length ? counted[n - 1] : fallback;
}

const below = ({ keys, row }) => keys.filter((key) => key < keys[row]);
const peers = ({ keys, row }) => keys.filter((key) => key <= keys[row]).length;

/** One cell from a partition's order keys and the row's position, its cells in order, and the constants. */
export const WINDOW_FUNCTIONS = {
  lag: ({ row }, xs, offset, fallback, ignoreNulls) => nth(xs.slice(0, row).reverse(), offset, ignoreNulls, fallback),
  lead: ({ row }, xs, offset, fallback, ignoreNulls) => nth(xs.slice(row + 1), offset, ignoreNulls, fallback),
  nthValue: (at, xs, n, ignoreNulls) => nth(xs.slice(0, peers(at)), n, ignoreNulls),
  ntile: ({ keys, row }, n) => keys.map((_, i) => (i % n) + 1).sort((a, b) => a - b)[row],
  rowNumber: ({ row }) => row + 1,
  rank: (at) => below(at).length + 1,
  denseRank: (at) => new Set(below(at)).size + 1,
  percentRank: (at) => below(at).length / (at.keys.length - 1),
  cumeDist: (at) => peers(at) / at.keys.length,
};
