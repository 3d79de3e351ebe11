// Windows never subtract. Frames of any width are served from two stacks: suffixes of the older values, which are
// rebuilt once the frames have left them all behind, and one running summary of the newer ones.
import type { Frames } from './frames.js';

/** What can be summarised over frames. */
export type Summary = 'count' | 'sum' | 'avg' | 'min' | 'max' | 'variance' | 'stddev' | 'variancePop' | 'stddevPop';

/**
 * Sums the values, or their first or second powers about a pivot. The pivot is the newest of the older values, so it is
 * in every frame that measures from it, and a constant frame gives exact zeros.
 */
function sums(values: Float64Array, [firsts, ends]: Frames, power: 0 | 1 | 2, out: Float64Array): void {
  const suffixes = new Float64Array(values.length);
  for (let at = 0, middle = 0, reached = 0, newer = 0, pivot = 0; at < out.length; at++) {
    const first = firsts[at];
    const end = ends[at];
    if (first >= middle && first < end) {
      pivot = power === 0 ? 0 : values[end - 1];
      for (let row = end - 1, older = 0; row >= first; row--) {
        const term = values[row] - pivot;
        suffixes[row] = older += power === 2 ? term * term : term;
      }
      middle = reached = end;
      newer = 0;
    }
    for (; reached < end; reached++) {
      const term = values[reached] - pivot;
      newer += power === 2 ? term * term : term;
    }
    out[at] = first < end ? suffixes[first] + newer : Number.NaN;
  }
}

/** The least values, or with a `sign` of -1 the greatest. */
function extremes(values: Float64Array, [firsts, ends]: Frames, sign: number, out: Float64Array): void {
  const suffixes = new Float64Array(values.length);
  for (let at = 0, middle = 0, reached = 0, newer = Infinity; at < out.length; at++) {
    const first = firsts[at];
    const end = ends[at];
    if (first >= middle && first < end) {
      for (let row = end - 1, older = Infinity; row >= first; row--) {
        suffixes[row] = older = Math.min(older, sign * values[row]);
      }
      middle = reached = end;
      newer = Infinity;
    }
    for (; reached < end; reached++) newer = Math.min(newer, sign * values[reached]);
    out[at] = first < end ? sign * Math.min(suffixes[first], newer) : Number.NaN;
  }
}

function spreads(name: Summary, values: Float64Array, frames: Frames, out: Float64Array): void {
  const [[firsts, ends], squares] = [frames, new Float64Array(out.length)];
  const [lost, rooted] = [name.endsWith('Pop') ? 0 : 1, name.startsWith('stddev')];
  sums(values, frames, 1, out);
  sums(values, frames, 2, squares);
  for (let at = 0; at < out.length; at++) {
    const count = ends[at] - firsts[at];
    const variance = Math.max(squares[at] - (out[at] * out[at]) / count, 0) / (count - lost);
    out[at] = rooted ? Math.sqrt(variance) : variance;
  }
}

/** Summarises values, none of which is missing, over each frame. */
export function summarise(name: Summary, values: Float64Array, frames: Frames, out: Float64Array): void {
  const [firsts, ends] = frames;
  if (name === 'count') for (let at = 0; at < out.length; at++) out[at] = Math.max(ends[at] - firsts[at], 0);
  else if (name === 'min' || name === 'max') extremes(values, frames, name === 'min' ? 1 : -1, out);
  else if (name === 'sum' || name === 'avg') sums(values, frames, 0, out);
  else spreads(name, values, frames, out);
  if (name === 'avg') for (let at = 0; at < out.length; at++) out[at] /= ends[at] - firsts[at];
}
