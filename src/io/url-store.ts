import type { Table } from '../data/table.js';
import type { Store } from '../store/external/store.js';
import type { SeriesOptions } from './series/options.js';
import { readSeriesTable } from './series/read-series.js';

/** A store over one file on the web, for frames that keep all of its rows. Without an ETag, each check is a new version. */
export function urlStore(url: URL, options: SeriesOptions): Store {
  let downloads = 0;
  let last: { version: string; schema: Table['schema'] } | undefined;
  /** What `head` downloaded, until `read` takes it. */
  let unread: { version: string; table: Table } | undefined;
  const request = (signal: AbortSignal): Promise<Response> => fetch(url, { signal, cache: 'no-cache' });
  const parsed = async (response: Response): Promise<{ version: string; table: Table }> => ({
    version: response.headers.get('etag') ?? String(++downloads),
    table: (await readSeriesTable(response, options)).table,
  });
  return {
    // The query may hold a token.
    name: url.origin + url.pathname,
    async head(signal) {
      const response = await request(signal);
      if (last && response.ok && response.headers.get('etag') === last.version) {
        await response.body?.cancel();
        return last;
      }
      unread = await parsed(response);
      return (last = { version: unread.version, schema: unread.table.schema });
    },
    async read({ signal }) {
      const answer = unread;
      unread = undefined;
      return answer ?? parsed(await request(signal));
    },
  };
}
