import type { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import { checkRange } from '../store/frame-options.js';
import type { Query } from '../store/query/query.js';
import { ClosesFeed } from './closes-feed.js';
import type { Feed, Host } from './feed.js';
import { HistoryFeed } from './history-feed.js';
import { LatestFeed } from './latest-feed.js';
import { type Delivery, type Listener, type SubscribeOptions, Subscriber, type Subscription } from './subscriber.js';

/** The names of a subscription's own options. */
export const SUBSCRIBE_OPTIONS = [
  'frame',
  'maxAge',
  'on',
  'after',
  'empty',
  'history',
  'backlog',
  'byTime',
  'by',
  'signal',
  'onError',
  'beforeUpdate',
  'afterUpdate',
  'beforeRun',
] as const;

/** Refuses options that are at odds with each other. */
export function checkSubscribeOptions(
  options: SubscribeOptions & Partial<Record<'where' | 'sort' | 'limit' | 'byTime', unknown>>,
): void {
  const { on = 'change', history = false } = options;
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_OPTION', problem);
  };
  const forbid = (names: readonly (keyof typeof options)[], reason: string): void => {
    const given = names.find((name) => options[name] !== undefined);
    if (given) refuse(`${given} ${reason}.`);
  };
  if (on !== 'change' && on !== 'close') refuse(`on must be 'change' or 'close', not ${String(on)}.`);
  if (typeof history !== 'boolean') refuse('history must be true or false.');
  if (on === 'close' && history)
    refuse("Give on: 'close' or history. For every closed bar so far, add after: -Infinity.");
  if (options.byTime && (on === 'close' || history || options.maxAge !== undefined))
    refuse("byTime gives all of its rows after each change, so it does not go with on: 'close', history or maxAge.");
  if (on !== 'close') forbid(['after', 'empty'], "goes with on: 'close'");
  if (on === 'close' || history) forbid(['maxAge'], "is for the newest values, and not for on: 'close' or history");
  else forbid(['backlog', 'beforeRun'], "goes with on: 'close' or history");
  if (history) forbid(['where', 'sort', 'limit'], 'would hide changes to rows, so it does not go with history');
  checkRange('backlog', options.backlog, 0);
}

/** Adds a listener to the feed of a query among `feeds`, which is made if there is none, and ends with its last one. */
export async function subscribe(
  feeds: Set<Feed>,
  host: Host,
  query: Query,
  listener: Listener,
  options: SubscribeOptions & { readonly screen: (table: Table) => Table },
): Promise<Subscription> {
  const { frame, maxAge, signal, screen } = options;
  const isSame = (of: Feed): boolean =>
    of instanceof LatestFeed &&
    !of.isFailing &&
    of.query === query &&
    of.options.frame === frame &&
    of.options.maxAge === maxAge;
  let feed: Feed;
  if (options.on === 'close') feed = new ClosesFeed(host, query, options);
  else if (options.history) feed = new HistoryFeed(host, query, options);
  else feed = [...feeds].find(isSame) ?? new LatestFeed(host, query, { frame, maxAge });
  const hear: Listener = (table, delivery) => listener(screen(table as Table), delivery);
  const subscriber = new Subscriber<[Table, Delivery]>(feed instanceof LatestFeed ? hear : listener, options);
  const close = (): void => {
    subscriber.close();
    signal?.removeEventListener('abort', close);
    if (feed.subscribers.delete(subscriber) && feed.subscribers.size === 0 && feeds.delete(feed)) feed.close();
  };
  feeds.add(feed);
  feed.subscribers.add(subscriber);
  signal?.addEventListener('abort', close);
  if (!(feed instanceof LatestFeed)) feed.signal.addEventListener('abort', close);
  else if (feed.newest) subscriber.offer(...feed.newest);
  await feed.started.catch((error) => {
    close();
    throw signal?.aborted ? signal.reason : error;
  });
  return feed instanceof ClosesFeed ? { after: feed.began, close } : { close };
}
