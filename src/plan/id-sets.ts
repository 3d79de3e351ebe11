import type { IdSet } from './node.js';

/** The ids that are in all of the sets. */
export function intersect(sets: readonly IdSet[]): IdSet {
  const [first, ...others] = [...new Set(sets)].filter((set) => set !== undefined);
  return others.length === 0 ? first : new Set([...first].filter((id) => others.every((set) => set.has(id))));
}

/** The ids that are in any of the sets. Without a set nothing is restricted. */
export function unite(sets: readonly IdSet[]): IdSet {
  return sets.length === 0 || sets.includes(undefined)
    ? undefined
    : new Set([...new Set(sets)].flatMap((set) => [...(set ?? [])]));
}
