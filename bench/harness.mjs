import { appendFileSync } from 'node:fs';
import { Bench } from 'tinybench';

export { temporaryFolder } from '../test/support/temporary-folder.js';

const flags = JSON.parse(process.env.BENCH ?? '{}');

/** In quick mode suites use small inputs. Its figures mean nothing: it only shows that everything runs and agrees. */
export const quick = flags.quick === true;

/** Whether a suite that usually measures a part of its cases should measure them all. */
export const full = flags.full === true;

/** Whether --only selects this case. Ask before an expensive set-up. */
export const selected = (name) => new RegExp(flags.only ?? '').test(name);

/** The median time of `work` in milliseconds, once warm. */
export async function time(work, { seconds = 1, iterations = 5 } = {}) {
  const effort = quick
    ? { time: 1, iterations: 1, warmup: false }
    : { time: seconds * 1000, iterations, warmupTime: seconds * 300, warmupIterations: Math.min(2, iterations) };
  globalThis.gc?.();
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

/**
 * Times `ours` beside each peer, after `peer.check(ourResult, peerResult)` has shown that both did the same work.
 * A peer is `{ run, check, target }`, or `{ ms, result, check, target }` if it was timed in another process.
 * A peer without either is not installed. `target` is the least ratio of its time to ours that we aim for.
 * Gives `{ ms, ratios }`, or undefined if the case is not selected.
 */
export async function compare(name, { rows, ours, peers = {}, ...effort }) {
  if (!selected(name)) return undefined;
  const present = Object.entries(peers).filter(([, peer]) => peer.run || peer.ms !== undefined);
  for (const [, peer] of present) await peer.check(await ours(), peer.run ? await peer.run() : peer.result);
  const ms = await time(ours, effort);
  const ratios = {};
  const notes = [`${shown(ms)}${rows ? ` (${Number(((ms * 1e6) / rows).toPrecision(3))} ns a row)` : ''}`];
  for (const [label, peer] of present) {
    ratios[label] = (peer.ms ?? (await time(peer.run, effort))) / ms;
    const missed = !quick && ratios[label] < peer.target ? `, MISSES ${peer.target}×` : '';
    notes.push(`${label} ${shown(ratios[label] * ms)}, ${Number(ratios[label].toPrecision(3))}×${missed}`);
  }
  report(name, notes.join(' | '), { rows, ms, ratios });
  return { ms, ratios };
}
