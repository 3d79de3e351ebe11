import type { Table } from '../data/table.js';
import type { Query } from '../store/query/query.js';
import type { Host } from './feed.js';
import { type Piece, RowsFeed, type Update } from './rows-feed.js';
import type { SubscribeOptions } from './subscriber.js';

/** Gives the history, and then each id's rows from the first that a change can have altered. */
export class HistoryFeed extends RowsFeed {
  constructor(host: Host, query: Query, options: SubscribeOptions) {
    super(host, query, options);
    this.start();
  }

  protected canWait(): boolean {
    return false;
  }

  protected async piecesOf({ isFresh, steps }: Update): Promise<Piece[]> {
    const tables = await steps(async ({ rows, kept, dropping, isLast, history }) => {
      if (!isFresh) return history(kept, rows.lengths);
      return isLast ? history(dropping ?? new Int32Array(kept.length), rows.lengths) : undefined;
    });
    if (isFresh) return [[tables.at(-1) as Table, { reset: true }]];
    return tables.flatMap((table): Piece[] => (table?.numRows ? [[table, { reset: false }]] : []));
  }
}
