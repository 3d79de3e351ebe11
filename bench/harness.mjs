import { appendFileSync } from 'node:fs';
import { Bench } from 'tinybench';

export { temporaryFolder } from '../test/support/temporary-folder.js';

const flags = JSON.parse(process.env.BENCH ?? '{}');

/** In quick mode suites use small inputs. Its figures mean nothing: it only shows that everything runs and agrees. */
export const quick = flags.quick === true;

/** Whether a suite that usually measures a part of its cases should measure them all. */
export const full = flags.full === true;

/** With --targets, suites leave out the peers that no target names. */
export const targetsOnly = flags.targets === true;

/** Whether --only selects this case. Ask before an expensive set-up. */
export const selected = (name) => new RegExp(flags.only ?? '').test(name);

/** A suite's usual sampling: warm calls for at least so long, and at least so many. bench/python/peer.py follows it. */
export const SAMPLING = { seconds: 1, iterations: 5 };

/**
 * What a program's own data weighs: about 200 MB of arrays that point to strings and Dates, like the inputs that it
 * would still hold. Each full collection has to mark them, so allocation costs here what it costs there.
 */
const liveHeap = [];

/** Makes the live heap, unless there is one. Timing does this itself. */
export function holdLiveHeap() {
  if (liveHeap.length > 0) return;
  const [distinct, rows] = quick ? [10, 100] : [4000, 12_500_000];
  for (const make of [(i) => `S${i}`, (i) => new Date(i)]) {
    const [values, cells] = [Array.from({ length: distinct }, (_, i) => make(i)), new Array(rows)];
    for (let row = 0; row < rows; row++) cells[row] = values[row % distinct];
    liveHeap.push(cells);
  }
}

/** Memory in use, once what is garbage has been collected and handed back. */
export async function settledMemory() {
  for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, quick ? 0 : 150, globalThis.gc()));
  return process.memoryUsage.rss();
}

/** The time of one call of `work` in milliseconds, and its result. */
export async function timeOnce(work) {
  holdLiveHeap();
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

/** The median time of `work` in milliseconds, after a warm-up of a third as long as the sampling. */
export async function time(work, { seconds = SAMPLING.seconds, iterations = SAMPLING.iterations } = {}) {
  const effort = quick
    ? { time: 1, iterations: 1, warmup: false }
    : { time: seconds * 1000, iterations, warmupTime: seconds * 300, warmupIterations: 1 };
  holdLiveHeap();
  const [task] = await new Bench({ ...effort, throws: true }).add('', work).run();
  return task.result.latency.p50;
}

/** Keeps a measurement for --json. */
export function keep(name, figures) {
  if (flags.json) appendFileSync(flags.json, `${JSON.stringify({ suite: flags.suite, name, ...figures })}\n`);
}

/** Prints a measurement that has no peer, and keeps it for --json. */
export function report(name, text, figures = {}) {
  console.log(`${name}: ${text}`);
  keep(name, figures);
}

/** Throws unless two sequences of numbers agree, with NaN and null both meaning missing. */
export function assertClose(actual, expected, { tolerance = 1e-9, floor = 1, label = 'the peer' } = {}) {
  if (actual.length !== expected.length)
    throw new Error(`${label} has ${expected.length} values, not ${actual.length}`);
  for (let i = 0; i < actual.length; i++) {
    const [a, b] = [Number(actual[i] ?? Number.NaN), Number(expected[i] ?? Number.NaN)];
    if (Object.is(a, b) || Math.abs(a - b) <= tolerance * Math.max(Math.abs(b), floor)) continue;
    throw new Error(`${label} disagrees at ${i}: ${b}, where quantframe has ${a}`);
  }
}

/** The middle one of some numbers. */
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Milliseconds as text, to three digits. */
export const shown = (ms) => (ms < 1 ? `${(ms * 1000).toPrecision(3)} µs` : `${Number(ms.toPrecision(3))} ms`);

const times = (ratio) => `${Number(ratio.toPrecision(3))}×`;

/** Prints a ratio or an amount beside its target: the least that we aim for or, with `most`, the most. */
export function reportTarget(name, value, { least, most, unit = '×', ratios }) {
  const isMet = most === undefined ? value >= least : value <= most;
  const aim = most === undefined ? `at least ${least}${unit}` : `at most ${most}${unit}`;
  const figure = `${Number(value.toPrecision(3))}${unit}`;
  const row = `| ${name[0].toUpperCase()}${name.slice(1)} | ${isMet ? figure : `**${figure}**`} | ${aim} |`;
  report(name, `${figure}, ${quick || isMet ? 'for' : 'MISSES'} a target of ${aim}`, {
    value,
    least,
    most,
    row,
    ratios,
  });
}

/** Reports the `mean` (geometric), the `median` or the `least` of the ratios that `compare` gave, with their targets. */
export function summarise(name, results, label, targets) {
  const ratios = results.flatMap((result) => result?.ratios[label] ?? []);
  if (ratios.length === 0) return;
  const figures = {
    mean: ['geometric mean', Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length)],
    median: ['median', median(ratios)],
    least: ['worst', Math.min(...ratios)],
  };
  for (const [key, least] of Object.entries(targets)) {
    const [title, value] = figures[key];
    reportTarget(`${name}, ${title} of ${ratios.length} beside ${label}`, value, { least, ratios: { [label]: value } });
  }
}

/**
 * Times `ours` beside each peer, with the same sampling, after `peer.check(ourResult, peerResult)` has shown that both
 * did the same work. A peer is `{ run, check, target }`, or `{ ms, first, result, check, target }` if it was timed in
 * another process. A peer without either is not installed. `target` is the least ratio of its warm time to ours that
 * we aim for. Gives `{ ms, first, ratios }`, or undefined if the case is not selected. `first` is this case's first call.
 */
export async function compare(name, { rows, ours, peers = {}, ...effort }) {
  if (!selected(name)) return undefined;
  const present = Object.entries(peers).filter(([, peer]) => peer.run || peer.ms !== undefined);
  const firsts = {};
  const first = await timeOnce(ours).then(async ({ ms, result }) => {
    for (const [label, peer] of present) {
      const theirs = peer.run ? await timeOnce(peer.run) : { ms: peer.first, result: peer.result };
      firsts[label] = theirs.ms;
      await peer.check(result, theirs.result);
    }
    return ms;
  });
  const ms = await time(ours, effort);
  const ratios = {};
  const perRow = rows ? ` (${Number(((ms * 1e6) / rows).toPrecision(3))} ns a row)` : '';
  const notes = [`${shown(ms)}${perRow}, first ${shown(first)}`];
  for (const [label, peer] of present) {
    ratios[label] = (peer.ms ?? (await time(peer.run, effort))) / ms;
    const missed = !quick && ratios[label] < peer.target ? `, MISSES ${peer.target}×` : '';
    const theirFirst = firsts[label] ? `, first ${shown(firsts[label])}` : '';
    notes.push(`${label} ${shown(ratios[label] * ms)}${theirFirst}, ${times(ratios[label])}${missed}`);
  }
  report(name, notes.join(' | '), { rows, ms, first, ratios, firsts });
  return { ms, first, ratios };
}
