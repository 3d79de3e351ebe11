import type { Table } from '../data/table.js';
import type { Query } from '../store/query/query.js';
import type { Position } from '../store/timeline.js';
import { Feed, type Host } from './feed.js';
import { type Listener, type SubscribeOptions, Subscriber, type Subscription } from './subscriber.js';

/** Adds a listener to the feed of a query among `feeds`, which is made if there is none, and ends with its last one. */
export async function subscribe(
  feeds: Set<Feed>,
  host: Host,
  query: Query,
  listener: Listener,
  { frame, maxAge, signal, onError, beforeUpdate }: SubscribeOptions,
): Promise<Subscription> {
  const isSame = (of: Feed): boolean =>
    !of.isFailing && of.query === query && of.options.frame === frame && of.options.maxAge === maxAge;
  const feed = [...feeds].find(isSame) ?? new Feed(host, query, { frame, maxAge });
  const subscriber = new Subscriber<[Table, Position]>(listener, onError, beforeUpdate);
  const close = (): void => {
    subscriber.close();
    signal?.removeEventListener('abort', close);
    if (feed.subscribers.delete(subscriber) && feed.subscribers.size === 0 && feeds.delete(feed)) feed.close();
  };
  feeds.add(feed);
  feed.subscribers.add(subscriber);
  signal?.addEventListener('abort', close);
  if (feed.newest) subscriber.offer(...feed.newest);
  await feed.started.catch((error) => {
    close();
    throw signal?.aborted ? signal.reason : error;
  });
  return { close };
}
