/** Sorted rows: where each partition begins, and a mark where each run of peers does. Both also mark the end. */
export interface Sorted {
  readonly starts: Int32Array;
  readonly edges: Uint8Array;
}

/** Which rows an aggregate sees: those from `start` to `end` away, counted in rows or in the values of the order key. */
export interface Extent {
  readonly unit: 'rows' | 'range';
  readonly start: number;
  readonly end: number;
}

/** For each sorted row, the first row of its frame and the row after the last. Neither ever falls. */
export type Frames = readonly [firsts: Int32Array, ends: Int32Array];

/** The position after the last peer of the row at `at`. */
export function endOfPeers(edges: Uint8Array, at: number): number {
  while (edges[++at] === 0) {}
  return at;
}

function byRows(bounds: Int32Array, begin: number, end: number, offset: number): void {
  const step = Math.max(begin - end, Math.min(offset, end - begin)) | 0;
  for (let at = begin; at < end; at++) bounds[at] = Math.max(begin, Math.min(at + step, end));
}

/** `keys` rise, and are the nearest doubles of the order key and perhaps their residuals. */
function byRange(bounds: Int32Array, sorted: Sorted, keys: readonly Float64Array[], offset: number, after: boolean) {
  const [{ starts, edges }, [near, rest]] = [sorted, keys];
  for (let group = 0; group + 1 < starts.length; group++) {
    const end = starts[group + 1];
    for (let at = starts[group], bound = at; at < end; ) {
      const next = endOfPeers(edges, at);
      if (offset === 0) bound = after ? next : at;
      for (; offset !== 0 && bound < end; bound++) {
        let past = rest
          ? near[bound] - near[at] + (rest[bound] - rest[at]) - offset
          : near[bound] - (near[at] + offset);
        // A missing or infinite key is within reach of its peers alone.
        if (Number.isNaN(past)) past = bound < at ? -1 : bound < next ? 0 : 1;
        if (after ? past > 0 : past >= 0) break;
      }
      for (; at < next; at++) bounds[at] = bound;
    }
  }
}

/** The frame of each row. */
export function framesOf(sorted: Sorted, { unit, start, end }: Extent, keys: readonly Float64Array[]): Frames {
  const side = (offset: number, after: boolean): Int32Array => {
    const { starts } = sorted;
    const bounds = new Int32Array(starts[starts.length - 1]);
    if (unit === 'range' && Number.isFinite(offset)) byRange(bounds, sorted, keys, offset, after);
    else for (let i = 0; i + 1 < starts.length; i++) byRows(bounds, starts[i], starts[i + 1], offset + Number(after));
    return bounds;
  };
  return [side(start, false), side(end, true)];
}

/** The values that are not missing. The frames are changed to count only those. */
export function withoutMissing(values: Float64Array, [firsts, ends]: Frames): Float64Array {
  let whole = 0;
  while (whole < values.length && !Number.isNaN(values[whole])) whole++;
  if (whole === values.length) return values;
  const [present, before] = [new Float64Array(values.length), new Int32Array(values.length + 1)];
  for (let at = 0, count = 0; at < values.length; at++) {
    if (!Number.isNaN(values[at])) present[count++] = values[at];
    before[at + 1] = count;
  }
  for (let at = 0; at < values.length; at++) {
    firsts[at] = before[firsts[at]];
    ends[at] = before[ends[at]];
  }
  return present;
}
