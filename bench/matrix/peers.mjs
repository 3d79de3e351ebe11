// The JavaScript peers, in the form of interfaces. Each gets the input that it wants: sorted, and made beforehand.
// They differ from us on gaps and on what is undefined, so their answers are checked on the regular shape only.
import * as aq from 'arquero';
import { assertClose } from '../harness.mjs';
import { bound } from '../market.mjs';
import { answerColumn, perform, timed } from './local.mjs';
import { numberOf } from './measure.mjs';
import { inputsOf } from './operations.mjs';
import { ARQUERO, TECHNICAL_INDICATORS, TRADING_SIGNALS } from './peer-forms.mjs';

const INDICATOR_ROWS = 12_500;

/** Compares the end of the first series. The peers start up in their own ways. */
async function tailChecker({ shape, sorted, series: [[, end]] }, limits = { tolerance: 1e-6, floor: 1e-3 }) {
  if (shape !== 'regular') return () => undefined;
  const [engine] = await bound(sorted);
  return (item, firstSeries) => async (result) => {
    const ours = (await engine.history(item.name)).column('value').slice(0, end).toValues();
    // A running total may start anywhere.
    const tail = (all) => Array.from(all.slice(-20), (x) => numberOf(x) - (item.callee === 'OBV' ? all.at(-21) : 0));
    assertClose(tail(ours), tail(firstSeries(result)), limits);
  };
}

/** A library that takes one series at a time. It gets the first few, without their missing rows. */
const indicatorLibrary = (prepare, limits) => async (data) => {
  const { Open, High, Low, Close, Volume } = data.sorted;
  const spans = data.series.filter(([begin]) => begin < INDICATOR_ROWS);
  const barOf = (row) => ({ open: Open[row], high: High[row], low: Low[row], close: Close[row], volume: Volume[row] });
  const series = spans.map(([begin, end]) =>
    Array.from({ length: Math.min(end - begin, INDICATOR_ROWS) }, (_, t) => barOf(begin + t)).filter(
      ({ close }) => !Number.isNaN(close),
    ),
  );
  const check = await tailChecker(data, limits);
  return (item) => {
    const args = item.args(data.window);
    const runs = series.map((bars) =>
      prepare(
        item,
        bars,
        args[0].toLowerCase(),
        args.filter((arg) => typeof arg === 'number'),
      ),
    );
    return {
      rows: series.flat().length,
      work: () => runs.map((run) => run()),
      answer: check(item, ([first]) => first),
    };
  };
};

function tradingSignals({ callee }, bars, column, settings) {
  const [make, pick = (result) => result] = TRADING_SIGNALS[callee];
  const takesBars = /high/i.test(make(...settings).inputShape);
  const inputs = takesBars ? bars : bars.map((bar) => bar[column]);
  return () => {
    const indicator = make(...settings);
    return inputs.map((input) => {
      const result = indicator.add(input);
      return result === null ? null : pick(result, indicator);
    });
  };
}

function technicalIndicators({ callee }, bars, column, settings) {
  const columns = Object.fromEntries(Object.keys(bars[0]).map((key) => [key, bars.map((bar) => bar[key])]));
  return () => TECHNICAL_INDICATORS[callee]({ ...columns, values: columns[column] }, settings);
}

function arqueroFunction(item, table, window) {
  const args = item.args(window).map((arg) => (typeof arg === 'number' ? arg : arg.replace(/[A-Z]\w+/g, 'd.$&')));
  const { text, rows, ranks } = ARQUERO[item.callee](...args);
  // A bound frame is grouped beforehand too.
  const grouped = item.crosses ? table.groupby('date') : table.groupby('id');
  const value = rows ? aq.rolling(text, [1 - rows, 0]) : text;
  return () => (ranks ? grouped.orderby(aq.desc(item.args()[0])) : grouped).derive({ value });
}

async function arquero(data) {
  const [inputs, table, check] = [await inputsOf(data), aq.table(data.sorted), await tailChecker(data)];
  const [name, time] = ['name', 'time'].map((column) => inputs.table.column(column).toValues());
  const weights = aq.from((await inputs.weights.collect()).toRows());
  const theirs = { ...inputs, aq, weights, frame: aq.table({ ...inputs.columns, name, time }) };
  const firstSeries = (result) => result.column('value').slice(0, data.series[0][1]);
  // Arquero has its own order for the rows of groups and joins, and no deviation for one value.
  const inOrder = (cells) => Float64Array.from(cells, (cell) => numberOf(cell) || 0).sort();
  return (item) => {
    if (!item.ours) return { work: arqueroFunction(item, table, data.window), answer: check(item, firstSeries) };
    const answer = async (result) => {
      if (data.shape !== 'regular') return;
      const cells = result.array?.(result.column('value') ? 'value' : 'Close') ?? [result];
      assertClose(inOrder(answerColumn(await perform(item, inputs))), inOrder(cells), { tolerance: 1e-6 });
    };
    return { work: () => item.arquero(theirs), answer };
  };
}

export const PEERS = {
  'trading-signals': timed(indicatorLibrary(tradingSignals)),
  // It rounds some results, such as RSI, to two decimals.
  technicalindicators: timed(indicatorLibrary(technicalIndicators, { tolerance: 1e-2, floor: 1 })),
  Arquero: timed(arquero),
};
