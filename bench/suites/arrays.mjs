// One series through quantframe/arrays, beside the JavaScript indicator libraries, each given the input that it wants.
import ti from 'technicalindicators';
import * as ts from 'trading-signals';
import * as q from '../../dist/arrays.js';
import { assertClose, compare, quick } from '../harness.mjs';
import { market } from '../market.mjs';

for (const rows of quick ? [250] : [250, 1_000_000]) {
  const { High, Low, Close, Volume } = market(1, rows);
  const [high, low, close, volume] = [High, Low, Close, Volume].map((column) => [...column]);
  const bars = close.map((_, t) => ({ high: high[t], low: low[t], close: close[t], volume: volume[t] }));
  const feed = (indicator, inputs, pick = (result) => result) => inputs.map((input) => pick(indicator.add(input)));
  const period = 14;
  const cases = {
    sma: [() => q.sma(Close, 14), () => feed(new ts.SMA(14), close), () => ti.sma({ period, values: close })],
    ema: [() => q.ema(Close, 14), () => feed(new ts.EMA(14), close), () => ti.ema({ period, values: close })],
    wma: [() => q.wma(Close, 14), () => feed(new ts.WMA(14), close), () => ti.wma({ period, values: close })],
    rsi: [() => q.rsi(Close, 14), () => feed(new ts.RSI(14), close), () => ti.rsi({ period, values: close })],
    atr: [
      () => q.atr(High, Low, Close, 14),
      () => feed(new ts.ATR(14), bars),
      () => ti.atr({ period, high, low, close }),
    ],
    cci: [
      () => q.cci(High, Low, Close, 14),
      () => feed(new ts.CCI(14), bars),
      () => ti.cci({ period, high, low, close }),
    ],
    adx: [
      () => q.adx(High, Low, Close, 14),
      () => feed(new ts.ADX(14), bars),
      () => ti.adx({ period, high, low, close }).map(({ adx }) => adx),
    ],
    willr: [
      () => q.willr(High, Low, Close, 14),
      () => feed(new ts.WilliamsR(14), bars),
      () => ti.williamsr({ period, high, low, close }),
    ],
    bbUpper: [
      () => q.bbUpper(Close, 20, 2),
      () => feed(new ts.BollingerBands(20, 2), close, (bands) => bands?.upper),
      () => ti.bollingerbands({ period: 20, stdDev: 2, values: close }).map(({ upper }) => upper),
    ],
  };
  // The peers start up in their own ways, and technicalindicators rounds RSI to two decimals.
  const check = (ours, theirs) => assertClose(ours.slice(-20), theirs.slice(-20), { tolerance: 1e-3, floor: 10 });
  // A short call takes little longer than reading the clock, so each sample makes many.
  const repeats = Math.ceil(25_000 / rows);
  const repeated = (work) => () => {
    for (let i = 1; i < repeats; i++) work();
    return work();
  };
  for (const [name, [ours, signals, indicators]] of Object.entries(cases)) {
    const peers = {
      'trading-signals': { run: repeated(signals), check, target: 10 },
      technicalindicators: { run: repeated(indicators), check, target: 10 },
    };
    await compare(`${name}, ${rows} rows`, {
      rows: rows * repeats,
      ours: repeated(ours),
      peers,
      seconds: 0.2,
      iterations: 3,
    });
  }
}
