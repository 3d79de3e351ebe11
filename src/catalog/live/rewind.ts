import { copySeries, type Mark } from './mark.js';

const NONE = new Int32Array(0);

/** Whether no series of a mark has rows that changed, or is past its target, or is more than `slack` short of it. */
function isSound({ rows }: Mark, kept: Int32Array, to: Int32Array, slack: number): boolean {
  for (let series = 0; series < rows.length; series++) {
    const short = to[series] - rows[series];
    if (rows[series] > kept[series] || short < 0 || short > slack) return false;
  }
  return true;
}

function seriesBehind({ rows }: Mark, to: Int32Array): Int32Array {
  const behind = new Int32Array(rows.length);
  let count = 0;
  for (let series = 0; series < rows.length; series++) if (rows[series] < to[series]) behind[count++] = series;
  return behind.subarray(0, count);
}

/** Takes each series of a mark from the last of the candidates that is sound for it, or else from `earlier`. */
function rewindEach(
  mark: Mark,
  candidates: readonly Mark[],
  earlier: Mark | undefined,
  kept: Int32Array,
  to: Int32Array,
): void {
  const sourceOf = (series: number): Mark | undefined => {
    let source = earlier;
    let reached = earlier ? earlier.rows[series] : 0;
    for (let index = 0; index < candidates.length; index++) {
      const position = candidates[index].rows[series];
      if (position > kept[series] || position > to[series] || position < reached + Math.sign(index)) continue;
      source = candidates[index];
      reached = position;
    }
    return source;
  };
  for (let first = 0, end = 1; first < to.length; first = end++) {
    const source = sourceOf(first);
    while (end < to.length && sourceOf(end) === source) end++;
    if (source !== mark) copySeries(mark, source, first, end);
  }
}

/**
 * Sets a mark to the latest sound state that is not past its target, and gives the series that have rows still to run.
 * The marks before it must be up to date. Series that are `coupled` by cross-sections all go on from the same mark.
 */
export function rewind(
  marks: readonly Mark[],
  index: number,
  kept: Int32Array,
  to: Int32Array,
  coupled: boolean,
): Int32Array {
  const [mark, next] = marks.slice(index);
  if (isSound(mark, kept, to, 0)) return NONE;
  // After a new bar, the mark before the last row is what the last mark was, and the last mark is one row short.
  if (next && isSound(next, kept, to, 0)) {
    copySeries(mark, next, 0, to.length);
    return NONE;
  }
  if (next || !isSound(mark, kept, to, 1)) {
    const candidates = marks.slice(index).filter((other) => !coupled || isSound(other, kept, to, 2 ** 30));
    rewindEach(mark, candidates, marks[index - 1], kept, to);
  }
  return seriesBehind(mark, to);
}
