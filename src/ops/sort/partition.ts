import { type Codes, startsOfCodes } from '../../data/codes.js';
import { countUp, runsOfGroups } from '../../data/order.js';
import { takeIntegers } from '../../data/take.js';
import { inSlices, ready, SLICE_ROWS, type Work } from '../../data/work.js';
import { listRows } from '../../wasm/tables.js';
import { scatteredShards } from './scattered-shards.js';
import { consecutiveShards, type Shards } from './shards.js';

/** Shards that each hold whole groups. */
export interface Partitioning {
  readonly shards: Shards;
  /** For each shard, the codes of its groups, and where each begins once the shard is sorted. A group may be empty. */
  readonly groups: readonly { readonly codes: Int32Array; readonly starts: Int32Array }[];
  /** For each shard, each row's code. Absent if the groups' rows are together. */
  readonly members?: () => Work<Int32Array[]>;
}

const MAX_SHARDS = 128;

/** Cuts groups into shards of at least `least` rows. `codesOf` gives the codes of a run of groups. */
function cut(
  starts: Int32Array,
  least: number,
  codesOf: (first: number, last: number) => Int32Array,
): Partitioning['groups'] {
  return Array.from(runsOfGroups(starts, least), ([first, last]) => {
    const own = starts.slice(first, last + 1);
    for (let group = 0; first > 0 && group < own.length; group++) own[group] -= starts[first];
    return { codes: codesOf(first, last), starts: own };
  });
}

function* scatter(coded: Codes): Work<Partitioning> {
  const { codes, count } = coded;
  const least = Math.max(2 * SLICE_ROWS, codes.length / MAX_SHARDS);
  const groups = cut(yield* startsOfCodes(coded), least, (first, last) => countUp(last - first, first));
  if (groups.length === 1) return { shards: consecutiveShards([codes.length]), groups, members: () => ready([codes]) };
  const shardOf = new Int32Array(count);
  for (const [shard, { codes }] of groups.entries()) shardOf.fill(shard, codes[0], codes[0] + codes.length);
  const shards = yield* scatteredShards(codes.length, groups.length, (from, to) =>
    takeIntegers(shardOf, codes.subarray(from, to)),
  );
  const holdsOneGroup = ({ starts }: (typeof groups)[number]) => starts.every((at) => at === 0 || at === starts.at(-1));
  if (groups.every(holdsOneGroup)) return { shards, groups };
  return { shards, groups, members: () => shards.splitIntegers((from, to) => codes.subarray(from, to)) };
}

/** Shards that are one group each. */
export function ungrouped(shards: Shards): Partitioning {
  return { shards, groups: shards.sizes.map((size) => ({ codes: Int32Array.of(0), starts: Int32Array.of(0, size) })) };
}

/** Scatters rows into shards by group. No row moves if each group's are together. With `rising`, groups go by code. */
export function* partition(coded: Codes, rising = false): Work<Partitioning> {
  const { codes, count } = coded;
  const seen = new Uint8Array(count);
  const starts = new Int32Array(Math.min(count, codes.length) + 1);
  let runs = 0;
  let together = true;
  yield* inSlices(codes.length, (from, to) => {
    const changes = listRows(
      'findChanges',
      { reads: [codes.subarray(from, to)] },
      to - from,
      from,
      codes[from - 1] ?? -1,
    );
    for (let i = 0; together && i < changes.length; i++) {
      const row = changes[i];
      together = seen[codes[row]]++ === 0 && !(rising && row > 0 && codes[row] < codes[row - 1]);
      starts[runs++] = row;
    }
    return !together;
  });
  if (!together) return yield* scatter(coded);
  starts[runs] = codes.length;
  const groups = cut(starts.subarray(0, runs + 1), SLICE_ROWS, (first, last) =>
    takeIntegers(codes, starts.subarray(first, last)),
  );
  return { shards: consecutiveShards(groups.map(({ starts }) => starts[starts.length - 1])), groups };
}
