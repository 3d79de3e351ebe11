// WebAssembly memory is a stack of scratch space. The host reserves and releases; kernels only reserve, and whoever
// called them releases. Nothing here outlives a task.

const PAGE: usize = 65536;
/** Vector loops may read and write this far past the end of what was reserved. */
const SLACK: usize = 64;

let top: usize = (__heap_base + 63) & ~63;

/** Uninitialised space, aligned to a cache line. */
export function reserve(bytes: usize): usize {
  const start = top;
  const end = (u64(start) + u64(bytes) + u64(SLACK) + 63) & ~63;
  const missing = i32(end / u64(PAGE)) + 1 - memory.size();
  // Each growth costs the host its views, so grow by more than is needed where that is possible.
  if (missing > 0 && memory.grow(missing + 32) < 0 && memory.grow(missing) < 0) unreachable();
  top = usize(end);
  return start;
}

/** The current top of the stack, to be passed to `release`. */
export function mark(): usize {
  return top;
}

/** Gives back everything reserved since `mark` returned `position`. */
export function release(position: usize): void {
  top = position;
}
