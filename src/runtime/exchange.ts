import { borrow, borrowShared, giveBack } from '../data/buffers.js';
import type { ExchangeColumns } from '../plan/exchange.js';
import { isSmall, type PlanNode } from '../plan/node.js';
import type { Band } from './bands.js';
import { total } from './panel/panel.js';
import type { TaskBuffer } from './tasks/job.js';

/** The bytes that an exchange takes for each row. */
export function bytesPerRow({ doubles, bytes }: ExchangeColumns): number {
  return Float64Array.BYTES_PER_ELEMENT * doubles + bytes;
}

/**
 * Where a band's values wait between stages. There are buffers by time partition and id partition. Each holds several
 * columns, since every array is work for the garbage collector each time that it changes threads.
 */
export class Exchange {
  readonly #doubles: TaskBuffer[][];
  readonly #bytes: TaskBuffer[][];

  constructor(
    readonly band: Band,
    readonly columns: ExchangeColumns,
    threads: number,
  ) {
    const { timePartitions } = band;
    const rows = total(timePartitions.flatMap(({ buffers }) => buffers.map((buffer) => buffer.rows)));
    const size = bytesPerRow(columns) * rows;
    // Transferred arrays would do, but each arrival counts as an allocation, and a query's worth starts a full collection.
    const shared = threads > 1 && size > 0 ? borrowShared(size) : undefined;
    let used = 0;
    const buffersOf = (Type: typeof Float64Array | typeof Uint8Array, count: number): TaskBuffer[][] =>
      timePartitions.map(({ buffers }) =>
        buffers.map((buffer) => {
          const length = count * buffer.rows;
          const byteLength = length * Type.BYTES_PER_ELEMENT;
          const values = new Type((shared ?? borrow(byteLength)) as ArrayBuffer, shared ? used : 0, length);
          used += byteLength;
          return { length, values };
        }),
      );
    this.#doubles = buffersOf(Float64Array, columns.doubles);
    this.#bytes = buffersOf(Uint8Array, columns.bytes);
  }

  /** The buffers that hold a node's values, and which of their columns it has. */
  placeOf(node: PlanNode): [buffers: TaskBuffer[][], column: number] {
    return [isSmall(node) ? this.#bytes : this.#doubles, this.columns.columnOf.get(node) as number];
  }

  /** Gives back the buffers. No job may be using them. */
  release(): void {
    giveBack([this.#doubles, this.#bytes].flat(2).flatMap(({ values }) => values ?? []));
  }
}
