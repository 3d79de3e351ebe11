export { QuantframeError } from '../errors/error.js';
export { Client, type ClientOptions, type RemoteSnapshot } from './client.js';
export type {
  JsonRow,
  RemoteCallOptions as CallOptions,
  RemoteFormulas as Formulas,
  RemoteHistoryOptions as HistoryOptions,
  RemoteLatestOptions as LatestOptions,
  RemoteQuery as Query,
  Result,
} from './reader.js';
export type { RemoteSubscribeOptions as SubscribeOptions, RemoteSubscription as Subscription } from './subscription.js';
