import type { Condition } from '../data/source.js';
import type { Table } from '../data/table.js';
import { parseDuration } from '../data/time/duration.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { Formula } from '../expr/expr.js';
import { NO_ID, NO_TIME } from './absent-keys.js';
import type { Change } from './change.js';
import type { Keep } from './rows/keep.js';
import type { Stream } from './streams/stream.js';

/** A table, or something that can give one, such as a DataFrame. */
export type Collectable = Table<unknown> | { collect(): Promise<Table<unknown>> };

/** How to bind a frame. */
export interface FrameOptions {
  /** The column that tells the series apart. */
  readonly id: string;
  readonly time: string;
  /** Further columns, as formulas over the others. */
  readonly derived?: Readonly<Record<string, Formula>>;
  /** Frames of one dataset hold the same rows to different depths, and a query takes the cheapest that will do. */
  readonly dataset?: string;
  /** The rows are bars of this length, such as `'5m'` or `'week'`, labelled by their starts. A join sees each from its end. */
  readonly every?: string;
  /** Drops each id's rows beyond this many, or the rows that are this much older than the frame's newest, such as `'30d'`. */
  readonly keep?: Keep;
  /** With `false`, a join takes only a row of the same time, and not the latest. `true` says that each row was known at its time. */
  readonly asOf?: boolean;
  /** With `read-through`, a store's rows are read only when a query needs them. */
  readonly storage?: 'memory' | 'read-through';
  /** Which of a store's rows stay in memory: conditions, or text such as `Sector == 'Tech' && date >= '2020-01-01'`. */
  readonly subset?: string | readonly Condition[];
  /** The most bytes of fetched rows to keep. The default is 64 MiB. */
  readonly cacheBytes?: number;
  /** How often to look for a new version of the store, in milliseconds. */
  readonly refresh?: number;
  /** Reshapes rows on their way from the source. If the frame is partly in memory, it must treat each row alone. */
  readonly transform?: (rows: Table) => Collectable | Promise<Collectable>;
  /** A log of changes to follow. */
  readonly stream?: Stream;
  /** Reshapes each message of the stream. */
  readonly transformChange?: (change: Change) => Change;
  /** Told of each bad message, and of each failure to refresh or to follow. The default is `console.error`. */
  readonly onError?: (error: Error) => void;
}

/** The same as `bind` takes them. A frame without an id joins on time to every id, and one without a time joins on id. */
export type FrameBindOptions = Omit<FrameOptions, 'id' | 'time'> & Partial<Pick<FrameOptions, 'id' | 'time'>>;

/** Options in which a key that was left out has a name. */
export function withKeyNames(options: FrameBindOptions): FrameOptions {
  if (options?.id === undefined && options?.time === undefined) return options as FrameOptions;
  return { ...options, id: options.id ?? NO_ID, time: options.time ?? NO_TIME };
}

const FOR_STORES = ['storage', 'subset', 'cacheBytes', 'refresh'] as const;
const FUNCTIONS = ['transform', 'transformChange', 'onError'] as const;

/** Refuses an option that is not a number within a range. */
export function checkRange(name: string, value: unknown, least: number, most = Infinity): void {
  if (value === undefined || (typeof value === 'number' && value >= least && value <= most)) return;
  throw new QuantframeError('BAD_OPTION', `${name} must be a number from ${least} to ${most}, not ${String(value)}.`);
}

function isPositive(keep: Keep): boolean {
  if (typeof keep !== 'string') return Number.isInteger(keep) && keep > 0;
  const { nanoseconds, months } = parseDuration(keep);
  return nanoseconds + months > 0;
}

/** Refuses options that are misspelt, out of range or at odds with each other. */
export function checkFrameOptions(options: FrameOptions, hasStore: boolean): void {
  checkOptions('bind', options, [
    'id',
    'time',
    'derived',
    'dataset',
    'every',
    'keep',
    'asOf',
    'stream',
    ...FOR_STORES,
    ...FUNCTIONS,
  ]);
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_OPTION', problem);
  };
  const { id, time, storage = 'memory', subset, stream, keep } = options;
  if (typeof id !== 'string' || typeof time !== 'string' || id === time) {
    refuse("bind needs the names of two key columns: { id: 'ticker', time: 'date' }.");
  }
  if (hasStore && (id === NO_ID || time === NO_TIME))
    refuse('A frame that is bound to a store needs an id and a time.');
  if (typeof (options.asOf ?? true) !== 'boolean') refuse('asOf must be true or false.');
  if (options.every !== undefined) parseDuration(options.every);
  if (keep !== undefined && !isPositive(keep))
    refuse(`keep must be a number of rows, or a length of time such as '30d', not ${keep}.`);
  if (keep !== undefined && (subset || storage !== 'memory')) refuse('keep is for a frame that is wholly in memory.');
  if (storage !== 'memory' && storage !== 'read-through') refuse("storage must be 'memory' or 'read-through'.");
  if (storage === 'read-through' && subset) refuse('A read-through frame keeps no rows, so it takes no subset.');
  const needsStore = FOR_STORES.find((name) => options[name] !== undefined && options[name] !== 'memory');
  if (needsStore && !hasStore) refuse(`${needsStore} is for a frame that is bound to a store.`);
  if (stream && typeof stream.follow !== 'function') refuse('stream must be a Stream, such as a MemoryStream.');
  if (options.transformChange && !stream) refuse("transformChange reshapes a stream's messages, so it needs stream.");
  for (const name of FUNCTIONS)
    if (typeof (options[name] ?? refuse) !== 'function') refuse(`${name} must be a function.`);
  checkRange('refresh', options.refresh, 1, 2 ** 31 - 1);
  checkRange('cacheBytes', options.cacheBytes, 0);
}
