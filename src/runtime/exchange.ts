import { borrow, borrowShared, giveBack } from '../data/buffers.js';
import type { ExchangeColumns } from '../plan/exchange.js';
import { isSmall, type PlanNode } from '../plan/node.js';
import type { Stage } from '../plan/stages.js';
import type { Band } from './bands.js';
import { total } from './panel/panel.js';
import type { Places } from './tasks/fragments.js';
import type { BufferList, TaskBuffer } from './tasks/job.js';

/** The bytes that an exchange takes for each row. */
export function bytesPerRow({ doubles, bytes }: ExchangeColumns): number {
  return Float64Array.BYTES_PER_ELEMENT * doubles + bytes;
}

/** The rows that one id partition has in one time partition: its array, and where its first column begins there. */
interface Piece {
  readonly buffer: TaskBuffer;
  readonly offset: number;
  readonly rows: number;
}

/**
 * Where a band's values wait between stages. There is a piece for each time partition and id partition, with its columns
 * one after another. Every array costs time when it changes threads, so in shared memory the pieces are all in one.
 */
export class Exchange {
  readonly #doubles: Piece[][];
  readonly #bytes: Piece[][];
  readonly #buffers: TaskBuffer[] = [];

  constructor(
    readonly band: Band,
    readonly columns: ExchangeColumns,
    threads: number,
  ) {
    const { timePartitions } = band;
    const allRows = total(timePartitions.map(({ sizes }) => total(sizes)));
    const size = bytesPerRow(columns) * allRows;
    // Transferred arrays would do, but each arrival counts as an allocation, and a query's worth starts a full collection.
    const shared = threads > 1 && size > 0 ? borrowShared(size) : undefined;
    const piecesOf = (Type: typeof Float64Array | typeof Uint8Array, count: number, at: number): Piece[][] => {
      const bufferOf = (rows: number): TaskBuffer => {
        const length = count * rows;
        const memory = shared ?? borrow(length * Type.BYTES_PER_ELEMENT);
        const values = new Type(memory as ArrayBuffer, shared ? at : 0, length);
        const buffer = { length, values };
        this.#buffers.push(buffer);
        return buffer;
      };
      const whole = shared && bufferOf(allRows);
      let end = 0;
      return timePartitions.map(({ sizes }) =>
        sizes.map((rows) => {
          end += count * rows;
          return { buffer: whole ?? bufferOf(rows), offset: whole ? end - count * rows : 0, rows };
        }),
      );
    };
    this.#doubles = piecesOf(Float64Array, columns.doubles, 0);
    this.#bytes = piecesOf(Uint8Array, columns.bytes, size - columns.bytes * allRows);
  }

  /** Where a node's values are, in the pieces of one id partition or of one time partition. Their arrays join `list`. */
  placesOf(node: PlanNode, by: Stage['by'], index: number, list: BufferList): Required<Places> {
    const all = isSmall(node) ? this.#bytes : this.#doubles;
    const pieces = by === 'time' ? all[index] : all.map((own) => own[index]);
    const column = this.columns.columnOf.get(node) as number;
    return {
      buffers: pieces.map(({ buffer }) => list.add(buffer)),
      offsets: pieces.map(({ offset, rows }) => offset + column * rows),
    };
  }

  /** Gives back the buffers. No job may be using them. */
  release(): void {
    giveBack(this.#buffers.flatMap(({ values }) => values ?? []));
  }
}
