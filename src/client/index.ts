export { QuantframeError } from '../errors/error.js';
export { Client, type ClientOptions, type RemoteSnapshot } from './client.js';
export type { CallOptions, Formulas, HistoryOptions, JsonRow, LatestOptions, Query, Result } from './reader.js';
export type { SubscribeOptions, Subscription } from './subscription.js';
