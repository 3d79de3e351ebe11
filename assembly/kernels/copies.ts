// Between a tile's register and the fragments of a column, which only the host can reach. The host makes one copy for
// each stretch of consecutive rows in a fragment. Here those are found, and dealt out to their runs in the register.
import { cell } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';

/** Consecutive rows of one fragment. Each of its runs in the register is an address and a length in bytes. @host */
@unmanaged
class Copy {
  fragment!: i32;
  row!: i32;
  rows!: i32;
  runs!: usize;
  runCount!: i32;
}

/**
 * Lists the copies of a tile, and gives the address after the last. `starts` and `counts` have `stride` integers for
 * each series, of which the first `fragments` count. `positions` has the row where each series' first run begins, and the
 * tile begins at its row `from`. A value takes `width` bytes.
 */
// biome-ignore format: The parameters read best in their groups.
export function listCopies(
  copies: usize, runs: usize,
  starts: usize, counts: usize, stride: i32, fragments: i32, positions: usize,
  bounds: usize, groups: i32, from: i32, register: usize, width: i32,
): usize {
  let copy = changetype<Copy>(copies - offsetof<Copy>());
  for (let fragment = 0; fragment < fragments; fragment++) {
    for (let group = 0, nextRow = -1, nextAddress: usize = 0; group < groups; group++) {
      const count = integer(counts, group * stride + fragment);
      const begins = integer(positions, group) - from;
      setInteger(positions, group, integer(positions, group) + count);
      const low = max(begins, 0);
      const rows = min(begins + count, integer(bounds, group + 1) - integer(bounds, group)) - low;
      if (rows <= 0) continue;
      const row = integer(starts, group * stride + fragment) + low - begins;
      const address = register + usize(width) * usize(integer(bounds, group) + low);
      if (row !== nextRow) {
        copy = changetype<Copy>(changetype<usize>(copy) + offsetof<Copy>());
        copy.fragment = fragment;
        copy.row = row;
        copy.runs = runs;
        copy.rows = copy.runCount = 0;
      }
      if (copy.runCount === 0 || address !== nextAddress) {
        store<u64>(runs, address);
        runs += 8;
        copy.runCount++;
      }
      store<i32>(runs - 4, load<i32>(runs - 4) + width * rows);
      copy.rows += rows;
      nextRow = row + rows;
      nextAddress = address + usize(width) * usize(rows);
    }
  }
  return changetype<usize>(copy) + offsetof<Copy>();
}

/** Deals consecutive bytes out to the listed runs, each an address and a length, or else collects them from there. */
export function copyRuns(bytes: usize, list: usize, runs: i32, deals: bool): void {
  for (const end = cell(list, runs); list < end; list += 8) {
    const run = load<usize>(list);
    const length = load<usize>(list, 4);
    const from = deals ? bytes : run;
    const to = deals ? run : bytes;
    // memory.copy is a call out of the module, which only a long run repays.
    if (length < 16 || length > 256) memory.copy(to, from, length);
    else {
      for (let at: usize = 0; at + 16 < length; at += 16) v128.store(to + at, v128.load(from + at));
      v128.store(to + length - 16, v128.load(from + length - 16));
    }
    bytes += length;
  }
}
