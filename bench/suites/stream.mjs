// One row at a time beside trading-signals: `stream().push`, and a subscription's bar for many ids.
import * as arrays from '../../dist/arrays.js';
import { assertClose, compare, quick, selected, summarise } from '../harness.mjs';
import { bound, market } from '../market.mjs';
import { TRADING_SIGNALS } from '../matrix/peer-forms.mjs';
import { TALIB_CASES } from '../talib-cases.mjs';

const FUNCTIONS = { ...arrays };
const ROWS = quick ? 1000 : 20_000;
const [SERIES, DAYS] = quick ? [10, 700] : [3000, 252];
const EFFORT = { seconds: 0.3, iterations: 3 };

const caseOf = (formula) => {
  const [callee, ...args] = formula.split(/[(), ]+/).filter(Boolean);
  const settings = args.map(Number).filter(Number.isFinite);
  return { formula, callee, columns: args.slice(0, args.length - settings.length), settings };
};
const FORMULAS = TALIB_CASES.map(({ formula }) => formula.replace('MACD(Close)', 'MACD(Close, 12, 26)'));
const CASES = FORMULAS.map(caseOf).filter(({ callee }) => callee in TRADING_SIGNALS);
const withWindow = (n, formulas) => formulas.map((formula) => caseOf(formula.replace(/\bn\b/, n)));
const WINDOWED = ['SMA(Close, n)', 'MAX(Close, n)', 'BB_UPPER(Close, n, 2)', 'EMA(Close, n)'];
const CHEAP_IF_SHORT = ['WMA', 'TRIMA', 'KAMA', 'ROC', 'DIFF', 'SLOPE'].map((callee) => `${callee}(Close, n)`);
// The longest is never filled, so the peer only keeps the rows, and ours are still in their log.
const OTHER_WINDOWS = [
  ...withWindow(2, [...WINDOWED, ...CHEAP_IF_SHORT, 'WILLR(High, Low, Close, n)', 'CCI(High, Low, Close, n)']),
  ...withWindow(quick ? 50 : 3000, WINDOWED),
  ...withWindow(100_000, ['SMA(Close, n)', 'ROC(Close, n)']),
];

const barsOf = ({ Open, High, Low, Close, Volume }) =>
  Array.from(Close, (close, row) => ({ open: Open[row], high: High[row], low: Low[row], close, volume: Volume[row] }));

/** The peer's indicator as a function from a bar to a number. */
function peerOf({ callee, columns, settings }) {
  const [make, pick = (result) => result] = TRADING_SIGNALS[callee];
  const indicator = make(...settings);
  const key = /high/i.test(indicator.inputShape) ? undefined : columns[0].toLowerCase();
  return (bar) => {
    const result = indicator.add(key ? bar[key] : bar);
    return result === null ? Number.NaN : pick(result, indicator);
  };
}

// A running total may start anywhere, so only its last changes are compared.
const comparable = (callee, values) => values.slice(-20).map((x) => x - (callee === 'OBV' ? values.at(-21) : 0));
const agrees = (callee) => (ours, theirs) =>
  assertClose(comparable(callee, ours), comparable(callee, theirs), { tolerance: 1e-6, floor: 1e-3 });

// A function for each number of inputs. In one function the four loops would share V8's budget for inlining, as the peer's does not.
const FEEDS = [
  (stream, results, a) => {
    for (let i = 0; i < ROWS; i++) results[i] = stream.push(a[i]);
  },
  (stream, results, a, b) => {
    for (let i = 0; i < ROWS; i++) results[i] = stream.push(a[i], b[i]);
  },
  (stream, results, a, b, c) => {
    for (let i = 0; i < ROWS; i++) results[i] = stream.push(a[i], b[i], c[i]);
  },
  (stream, results, a, b, c, d) => {
    for (let i = 0; i < ROWS; i++) results[i] = stream.push(a[i], b[i], c[i], d[i]);
  },
];

async function pushes(item) {
  const columns = market(1, ROWS, 1, { labels: false });
  const inputs = item.columns.map((name) => columns[name]);
  const name = item.callee.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const ours = () => {
    const results = new Float64Array(ROWS);
    FEEDS[inputs.length - 1](FUNCTIONS[name].stream(...item.settings), results, ...inputs);
    return results;
  };
  const bars = barsOf(columns);
  const run = () => {
    const [add, results] = [peerOf(item), new Float64Array(ROWS)];
    for (let i = 0; i < ROWS; i++) results[i] = add(bars[i]);
    return results;
  };
  const peers = { 'trading-signals': { run, check: agrees(item.callee), target: 0.5 } };
  return compare(`push, ${item.formula}`, { rows: ROWS, ours, peers, ...EFFORT });
}

/** Both sides get each bar as rows with a text id, and give a value for each id. */
async function subscription(item) {
  if (!selected(`bar, ${item.formula}`)) return undefined;
  const { id, date, ...all } = market(SERIES, DAYS);
  const used = Object.fromEntries(item.columns.map((name) => [name, all[name]]));
  const [engine, frame] = await bound({ id, date, ...used });
  let delivered;
  await engine.subscribe(item.formula, (table) => (delivered = table));
  const history = barsOf(all);
  const byId = new Map(Array.from(new Set(id), (name) => [name, peerOf(item)]));
  for (const [row, name] of id.entries()) byId.get(name)(history[row]);

  // The last days are played again and again, at later dates.
  const replayed = (day, make) => Array.from({ length: SERIES }, (_, series) => make(series * DAYS + DAYS - 16 + day));
  const days = Array.from({ length: 16 }, (_, day) => {
    const date = new Date(0);
    const cells = (row) => Object.fromEntries(item.columns.map((name) => [name, all[name][row]]));
    const rows = replayed(day, (row) => Object.assign({ id: id[row], date }, cells(row)));
    return { date, rows, bars: replayed(day, (row) => ({ id: id[row], bar: history[row] })) };
  });
  let [ourDay, theirDay] = [DAYS, DAYS];
  const ours = async () => {
    const { date, rows } = days[ourDay % 16];
    date.setTime(Date.UTC(2010, 0, 1 + ourDay++));
    await frame.upsert(rows);
    return delivered;
  };
  const run = () => {
    const [{ bars }, results] = [days[theirDay++ % 16], new Float64Array(SERIES)];
    for (let i = 0; i < SERIES; i++) results[i] = byId.get(bars[i].id)(bars[i].bar);
    return results;
  };
  const check = (table, theirs) => {
    if (item.callee !== 'OBV') assertClose(table.column('value').toArray(), theirs, { tolerance: 1e-3, floor: 1 });
  };
  const peers = { 'trading-signals': { run, check, target: 1 } };
  const result = await compare(`bar, ${item.formula}`, { rows: SERIES, ours, peers, seconds: 0.4 });
  await engine.close();
  return result;
}

const pushed = [];
for (const item of [...CASES, ...OTHER_WINDOWS]) pushed.push(await pushes(item));
// The peer's cost grows with the window, so the other windows count only towards the worst.
summarise('push', pushed.slice(0, CASES.length), 'trading-signals', { mean: 1 });
summarise('push', pushed, 'trading-signals', { least: 0.5 });

const subscribed = [];
for (const item of CASES.filter((_, index) => index % 3 === 0)) subscribed.push(await subscription(item));
summarise('bar', subscribed, 'trading-signals', { median: 2, least: 1 });
