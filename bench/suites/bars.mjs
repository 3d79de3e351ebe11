// Ticks into live bars, alone and under subscriptions, beside a hand-written fold with trading-signals.
import { EMA, ROC, RSI, SMA, WMA } from 'trading-signals';
import { Engine } from '../../dist/index.js';
import { assertClose, compare, quick, reportTarget, selected, time } from '../harness.mjs';
import { market, random } from '../market.mjs';

const MINUTE = 60_000;
/** Each id ticks 100 times in a bar, on average. */
const [SERIES, BATCH, BATCHES_PER_BAR] = quick ? [30, 100, 5] : [3000, 1000, 300];
const TICKS_PER_BAR = BATCH * BATCHES_PER_BAR;
const WARM_UP_BARS = 60;
const IDS = market(SERIES, 1).id;
const TYPES = { id: 'string', at: 'timestamp', price: 'float', size: 'float' };
const COLUMNS = {
  Open: 'first(price)',
  High: 'max(price)',
  Low: 'min(price)',
  Close: 'last(price)',
  Volume: 'sum(size)',
};
const INDICATORS = { RSI: [RSI, 14], EMA: [EMA, 20], SMA: [SMA, 20], WMA: [WMA, 10], ROC: [ROC, 10] };
const FORMULAS = {
  ...Object.fromEntries(Object.entries(INDICATORS).map(([name, [, n]]) => [name, `${name}(Close, ${n})`])),
  decile: 'DECILE(RSI(Close, 14))',
};

/** Generated ticks of ids in random order, as messages that JSON.parse has just given: `warmUp`, and then `next()`. */
function feed() {
  const draw = random(9);
  const tickOf = (series, at) => ({ id: IDS[series], at, price: 100 + 10 * draw(), size: 1 + Math.floor(99 * draw()) });
  const warmUp = Array.from({ length: WARM_UP_BARS }, (_, bar) => IDS.map((_, series) => tickOf(series, bar * MINUTE)));
  const batchOf = () => Array.from({ length: BATCH }, () => tickOf(Math.floor(SERIES * draw()), Date.UTC(2024)));
  const pool = Array.from({ length: 61 }, () => JSON.parse(JSON.stringify(batchOf())));
  let sent = 0;
  const next = () => {
    const ticks = pool[sent % pool.length];
    const start = Date.UTC(2024) + (sent++ * MINUTE) / BATCHES_PER_BAR;
    for (let i = 0; i < BATCH; i++) ticks[i].at = start + Math.floor((i * MINUTE) / TICKS_PER_BAR);
    return ticks;
  };
  return { warmUp, next };
}

/** A function that appends one bar's batches, and gives the last result of a subscription with these options. */
async function ours(subscription, { keep, followed, formulas = FORMULAS } = {}) {
  const engine = new Engine();
  const m1 = await engine.frames.resample('m1', TYPES, { id: 'id', time: 'at', every: '1m', columns: COLUMNS, keep });
  if (followed) await engine.frames.resample('m5', 'm1', { every: '5m', columns: { Last: 'last(Close)' }, keep });
  const { warmUp, next } = feed();
  for (const ticks of warmUp) await m1.append(ticks);
  let result;
  if (subscription) await engine.subscribe(formulas, (table) => (result = table), subscription);
  return async () => {
    for (let batch = 0; batch < BATCHES_PER_BAR; batch++) await m1.append(next());
    // Bars are put into the frame only when it is read, so that is part of the work.
    return result ?? engine.latest('Close');
  };
}

/** The same by hand: an object for each id, with its bars and its indicators, and a sort for the deciles. */
function byHand({ on }) {
  const makers = Object.values(INDICATORS);
  const all = IDS.map((_, index) => ({
    index,
    bars: [],
    bar: { start: -1 },
    counted: undefined,
    isDirty: false,
    indicators: makers.map(([Indicator, n]) => new Indicator(n)),
  }));
  const byId = new Map(all.map((series) => [IDS[series.index], series]));
  const values = makers.map(() => new Float64Array(SERIES));
  const dirty = [];
  let [newest, result] = [-1, undefined];
  const update = () => {
    for (const series of dirty.splice(0)) {
      const { bar, counted, indicators, index } = series;
      for (let i = 0; i < indicators.length; i++) values[i][index] = indicators[i].update(bar.close, bar === counted);
      series.counted = bar;
      series.isDirty = false;
    }
    const [rsi] = values;
    const order = all.map(({ index }) => index).sort((a, b) => rsi[b] - rsi[a]);
    const deciles = new Float64Array(SERIES);
    for (let place = 0; place < SERIES; place++) deciles[order[place]] = 1 + Math.floor((10 * place) / SERIES);
    result = [...values.map((own) => own.slice()), deciles];
  };
  const append = (ticks) => {
    for (const { id, at, price, size } of ticks) {
      const start = at - (at % MINUTE);
      if (start > newest) update((newest = start));
      const series = byId.get(id);
      const { bar } = series;
      if (bar.start === start) {
        bar.high = Math.max(bar.high, price);
        bar.low = Math.min(bar.low, price);
        bar.close = price;
        bar.volume += size;
      } else
        series.bars.push((series.bar = { start, open: price, high: price, low: price, close: price, volume: size }));
      if (!series.isDirty) dirty.push(series);
      series.isDirty = true;
    }
    if (on === 'change') update();
  };
  const { warmUp, next } = feed();
  for (const ticks of warmUp) append(ticks);
  return () => {
    for (let batch = 0; batch < BATCHES_PER_BAR; batch++) append(next());
    return result;
  };
}

/** The peer starts its EMA from the first value, and gives its ROC as a fraction. */
function check(table, theirs) {
  for (const [i, name] of Object.keys(FORMULAS).entries()) {
    const expected = name === 'ROC' ? theirs[i].map((change) => 100 * change) : theirs[i];
    assertClose(table.column(name).toArray(), expected, { tolerance: name === 'EMA' ? 1e-3 : 1e-9, label: name });
  }
}

const millionsASecond = (ms) => TICKS_PER_BAR / ms / 1000;
const EFFORT = { seconds: 1.5, iterations: 5 };

for (const [name, options] of [
  ['ticks into bars', {}],
  ['ticks into bars that five-minute bars follow', { followed: true }],
]) {
  if (!selected(name)) continue;
  reportTarget(name, millionsASecond(await time(await ours(undefined, options), EFFORT)), {
    least: 5,
    unit: ' million a second',
  });
}

for (const on of ['change', 'close']) {
  const name = `ticks to five indicators and a decile, on each ${on}`;
  if (!selected(name)) continue;
  const peers = { 'trading-signals': { run: byHand({ on }), check } };
  const { ratios } = await compare(name, { rows: TICKS_PER_BAR, ours: await ours({ on }), peers, ...EFFORT });
  reportTarget(`${name}, beside a fold with trading-signals`, ratios['trading-signals'], { least: 2, ratios });
}

for (const on of ['change', 'close']) {
  const name = `ticks to a formula over one- and five-minute bars, on each ${on}`;
  if (!selected(name)) continue;
  const formulas = 'RSI(Close, 14) > RSI(Last, 14)';
  await compare(name, { rows: TICKS_PER_BAR, ours: await ours({ on }, { followed: true, formulas }), ...EFFORT });
}

if (selected('memory under keep')) {
  const bars = quick ? 50 : Math.ceil(1e8 / TICKS_PER_BAR / 5) * 5;
  const nextBar = await ours({ on: 'close' }, { keep: quick ? '10m' : '30m', followed: true });
  const megabytes = [];
  for (let bar = 1; bar <= bars; bar++) {
    await nextBar();
    if (bar % (bars / 5) > 0) continue;
    // Array buffers are freed in the background after a collection.
    for (const _ of [1, 2]) await new Promise((resolve) => setTimeout(resolve, 20, globalThis.gc()));
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    megabytes.push((heapUsed + arrayBuffers) / 2 ** 20);
  }
  console.log(`after each fifth of ${bars * TICKS_PER_BAR} ticks: ${megabytes.map(Math.round).join(', ')} MB`);
  reportTarget('memory under keep, growth after the first fifth', megabytes[4] - megabytes[0], {
    most: 10,
    unit: ' MB',
  });
}
