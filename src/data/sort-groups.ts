import { placeBytes, readBytes } from '../wasm/bytes.js';
import type { Runtime } from '../wasm/runtime.js';

/** Which way a key sorts. */
export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** SQL's default in Spark: missing values come before the smallest. */
export const ASCENDING: Direction = { descending: false, nullsFirst: true };

/** How to read a key. Its array holds doubles with NaN for missing or, if it is `long`, the bits of 64-bit integers. */
export interface KeyForm extends Direction {
  readonly long?: boolean;
}

/** Rows in groups, and the keys to sort each group by. */
export interface Unsorted {
  /** Where each group begins once they are sorted, and then where the last one ends. */
  readonly starts: Int32Array;
  /** Each row's group plus `first`, unless the groups' rows are together already. */
  readonly members?: { readonly codes: Int32Array; readonly first: number };
  readonly keys: readonly (KeyForm & { readonly values: Float64Array })[];
}

/**
 * The comparison sort beneath `orderBy`, windows and ranks. It sorts each group.
 * Ties keep their order. `edges` gets a byte for each sorted row and one more: 1 where a group or a
 * run of ties begins, and at the end. Gives whether rows moved. Only if they did is their order written to `rows`.
 */
export function sortGroups(
  runtime: Runtime,
  { starts, members, keys }: Unsorted,
  rows: Int32Array,
  edges: Uint8Array,
): boolean {
  return runtime.scoped(() => {
    const count = rows.length;
    const [rowsAt, edgesAt] = [runtime.reserve(4 * count), runtime.reserve(count + 1)];
    runtime.scoped(() => {
      const codes = members ? runtime.place(members.codes) : 0;
      runtime.kernel('startRuns')(
        runtime.place(starts),
        starts.length - 1,
        codes,
        members?.first ?? 0,
        rowsAt,
        edgesAt,
      );
    });
    let moved = members !== undefined;
    for (const { values, descending, nullsFirst, long } of keys) {
      const sortBy = (conversion?: 'longKeys' | 'residualKeys') =>
        runtime.scoped(() => {
          const key = placeBytes(runtime, values);
          const rounded = conversion ? runtime.kernel(conversion)(key, count) : 0;
          if (runtime.kernel('sortRuns')(key, rowsAt, edgesAt, count, descending ? -1 : 1, Boolean(nullsFirst)))
            moved = true;
          return rounded;
        });
      if (sortBy(long ? 'longKeys' : undefined)) sortBy('residualKeys');
    }
    if (moved) readBytes(runtime, rowsAt, rows);
    readBytes(runtime, edgesAt, edges);
    return moved;
  });
}
