// The quantile q of n sorted values lies at position q (n - 1), counted from 0 (Hyndman and Fan 1996, definition 7).
// Only the search for its two neighbours differs by caller: a window moves a cursor (order-statistics.ts), a
// cross-section sorts its group, and a DataFrame sorts in shards on workers, since one group may outgrow this memory.

/** The value a fraction of the way from one value to the next, either of which may be infinite. */
export function interpolate(low: f64, high: f64, fraction: f64): f64 {
  if (fraction === 0) return low;
  return isFinite(high - low) ? low + (high - low) * fraction : low * (1 - fraction) + high * fraction;
}
