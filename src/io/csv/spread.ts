const MOST_SAMPLED = 24;

/** A few of the items, evenly spaced. */
export function spread<T>(items: readonly T[]): readonly T[] {
  if (items.length <= MOST_SAMPLED) return items;
  const sample = [];
  for (let i = 0; i < MOST_SAMPLED; i++) sample.push(items[Math.floor((i * items.length) / MOST_SAMPLED)]);
  return sample;
}
