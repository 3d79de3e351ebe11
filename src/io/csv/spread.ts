const MOST_SAMPLED = 24;

/** The positions of a few of `count` items, evenly spaced. */
export function spread(count: number): number[] {
  const length = Math.min(count, MOST_SAMPLED);
  return Array.from({ length }, (_, i) => Math.floor((i * count) / length));
}
