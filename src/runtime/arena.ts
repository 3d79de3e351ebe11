// Where threads can share memory, all that a run hands between stages lies in one shared buffer. Transferred arrays
// would do, but each arrival counts as an allocation, and a query's worth starts a full garbage collection.
//
// Shared buffers put no pressure on the collector, so a dropped one can linger. Hence none is dropped: a spare is held
// weakly, and is used again for as long as it exists. Past a limit on all of them, runs go back to transfers.
const MOST_BYTES = 2 ** 30;
/** How long the last spare is also held strongly. */
const KEEP_MS = 2000;

let spares: WeakRef<SharedArrayBuffer>[] = [];
let existing = 0;
// Made here, because a callback made during a run would keep that run's variables alive for good.
const collected = /* @__PURE__ */ new FinalizationRegistry<number>((freed) => (existing -= freed));
let keeper: ReturnType<typeof setTimeout> | undefined;

/** A shared buffer of at least `bytes`, whose contents are arbitrary, if this host has them and the limit allows. */
export function borrowArena(bytes: number): SharedArrayBuffer | undefined {
  if (typeof SharedArrayBuffer === 'undefined' || globalThis.crossOriginIsolated === false) return undefined;
  const fitting = spares.flatMap((spare) => spare.deref() ?? []).filter(({ byteLength }) => byteLength >= bytes);
  const [smallest] = fitting.sort((a, b) => a.byteLength - b.byteLength);
  spares = spares.filter((spare) => spare.deref() && spare.deref() !== smallest);
  // Pages that are never touched cost nothing, and the room lets a panel grow.
  const size = Math.ceil(1.25 * bytes);
  if (smallest || existing + size > MOST_BYTES) return smallest;
  const arena = new SharedArrayBuffer(size);
  collected.register(arena, size);
  existing += size;
  return arena;
}

/** Takes back a buffer that no task is using. */
export function returnArena(arena: SharedArrayBuffer): void {
  spares.push(new WeakRef(arena));
  clearTimeout(keeper);
  keeper = setTimeout((_held) => (keeper = undefined), KEEP_MS, arena);
  keeper.unref?.();
}
