// node --expose-gc first-calls.mjs FORMULA SERIES DAYS
// Prints, as JSON, the times of a process's first two queries and the bytes that the first added.
import { holdLiveHeap, settledMemory, timeOnce } from './harness.mjs';
import { bound, market } from './market.mjs';

const [formula, series, days] = process.argv.slice(2);
// The harness holds a live heap of the size of these ids and Dates, so they are let go.
const [engine] = await (({ id, date, Close }) => bound({ id, date, Close }))(market(Number(series), Number(days)));
holdLiveHeap();
const before = await settledMemory();
// The first includes compiling the code. The second starts the workers.
const first = await timeOnce(() => engine.history(formula));
const bytes = process.memoryUsage.rss() - before;
const second = await timeOnce(() => engine.history(formula));
console.log(JSON.stringify({ first: first.ms, second: second.ms, bytes }));
