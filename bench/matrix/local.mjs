// The interfaces that run in the caller's process. This file runs unchanged in Node and on a page.
// Each takes a shape's data, and gives a function that prepares a case: its `work`, and the `answer` in work's result.
import * as arrays from '../../dist/arrays.js';
import { DataFrame, expr, Table, Window } from '../../dist/index.js';
import { bound, mapValues } from '../market.mjs';
import { checkedCells, checkedRows, measure, numberOf } from './measure.mjs';
import { inputsOf } from './operations.mjs';

/** A function's form in quantframe/arrays, if it has one. */
export const arrayForm = ({ callee }) =>
  Object.entries(arrays).find(([name]) => name.toUpperCase() === callee?.replaceAll('_', ''))?.[1];

/** The Column that holds an operation's answer. */
export const answerColumn = (result) =>
  typeof result === 'number'
    ? Table.from({ value: [result] }).column('value')
    : (result.columns.get('value') ?? result.column('Close'));

const values = (table) => checkedCells(table.column('value'));

const history = (options) => async (data) => {
  const [engine] = await bound(data.given, options);
  const lastRows = checkedRows(data.series.length).map((id) => data.series[id][1] - 1);
  return ({ formula }) => ({
    work: () => engine.history(formula(data.window)),
    answer: values,
    newest: (table) => (data.gaps ? undefined : lastRows.map((row) => numberOf(table.column('value').get(row)))),
  });
};

async function latest({ given, window }) {
  const [engine] = await bound(given);
  return ({ formula }) => ({ work: () => engine.latest(formula(window)), newest: values });
}

/** The first call subscribes. Each later one revises the newest bar of every id, and waits for the result. */
async function subscription({ given, sorted, series, window }) {
  const [engine, prices] = await bound(given);
  const lastOf = (all) => all.constructor.from(series, ([, end]) => all[end - 1]);
  const { id, date, ...bar } = mapValues(sorted, lastOf);
  const scaled = (factor) => Table.from({ id, date, ...mapValues(bar, (cells) => cells.map((x) => x * factor)) });
  const [original, revised] = [scaled(1), scaled(1.01)];
  return ({ formula }) => {
    let [newest, calls] = [undefined, 0];
    return {
      begin: () => engine.subscribe(formula(window), (table) => (newest = table)),
      work: () => prices.upsert(calls++ % 2 ? original : revised),
      async newest(live) {
        for (const rows of [revised, original]) await prices.upsert(rows);
        live.close();
        return values(newest);
      },
    };
  };
}

/** An example's arguments, with an array for each formula among them. Computing those is not timed. */
async function argumentsOf(item, { sorted, window }) {
  const computed = async (formula) => {
    const [engine] = await bound(sorted, { threads: 1 });
    return Float64Array.from((await engine.history(formula)).column('value').toArray(), numberOf);
  };
  return Promise.all(item.args(window).map((arg) => (typeof arg === 'number' ? arg : (sorted[arg] ?? computed(arg)))));
}

/** What a bare call gives in a formula. */
const firstOutput = ({ declaration }, result) => result?.[declaration.outputs?.[0]] ?? result;

/** A call for each series if the function goes along time, and otherwise one call. A cross-section groups by date. */
const onArrays = (data) => async (item) => {
  const [call, args] = [arrayForm(item), await argumentsOf(item, data)];
  const parts = item.crosses || item.isRowWise ? [[0, data.rows]] : data.series;
  const options = item.crosses ? [{ by: data.sorted.date }] : [];
  const calls = parts.map((rows) => [...args.map((arg) => arg.subarray?.(...rows) ?? arg), ...options]);
  const answer = (results) => {
    let part = 0;
    return checkedRows(data.rows).map((row) => {
      while (row >= parts[part][1]) part++;
      return firstOutput(item, results[part])[row - parts[part][0]];
    });
  };
  return { work: () => calls.map((list) => call(...list)), answer };
};

/** The start of the first series, a row at a time. */
const stream = (data) => async (item) => {
  const [call, args] = [arrayForm(item), await argumentsOf(item, data)];
  const settings = args.filter((arg) => typeof arg === 'number');
  const length = Math.min(data.series[0][1], 1000 + (data.window ?? 0));
  const bars = Array.from({ length }, (_, row) => args.flatMap((arg) => arg[row] ?? []));
  const work = () => {
    const feed = call.stream(...settings);
    return bars.map((bar) => feed.push(...bar));
  };
  return {
    rows: length,
    work,
    answer: (results) => checkedRows(data.rows).flatMap((row) => firstOutput(item, results[row]) ?? []),
  };
};

/** Runs an operation to its end: a column may put off its work until its chunks are read. */
export async function perform({ ours }, inputs) {
  const made = await ours(inputs);
  const result = made.collect ? await made.collect() : made;
  for (const column of result.columns?.values() ?? []) column.chunks;
  return result;
}

async function dataFrame(data) {
  const [frame, inputs] = [DataFrame.from(data.given), await inputsOf(data)];
  // A frame keeps the order of its rows, where the others sort them.
  const places = checkedRows(data.rows).map((row) => data.placeOf(row));
  return (item) => {
    if (item.ours) return { work: () => perform(item, inputs), answer: (result) => checkedCells(answerColumn(result)) };
    const value = expr(item.formula(data.window));
    const window = item.crosses ? Window.partitionBy('date') : Window.partitionBy('id').orderBy('date');
    return {
      work: () => frame.withColumn('value', item.isRowWise ? value : value.over(window)).collect(),
      answer: (table) => places.map((row) => numberOf(table.column('value').get(row))),
    };
  };
}

/** Turns an interface into one that measures each case that it is given. */
export const timed = (open) => async (data, warm) => {
  const prepare = await open(data);
  // The first case also warms the code that all of them share.
  const warmMs = [300];
  return async (item) => {
    const cell = await prepare(item);
    const { result, ...times } = await measure(cell, warm && !cell.alwaysFirst ? (warmMs.pop() ?? 20) : 0);
    return { ...times, rows: cell.rows, answer: await cell.answer?.(result), newest: await cell.newest?.(result) };
  };
};

export const LOCAL = {
  history: timed(history()),
  'one thread': timed(history({ threads: 1 })),
  latest: timed(latest),
  subscription: timed(subscription),
  arrays: timed(onArrays),
  stream: timed(stream),
  DataFrame: timed(dataFrame),
};
