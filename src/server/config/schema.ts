import type { ClusterOptions } from '../../connectors/kafka/options.js';
import { NAMED_TYPES } from '../../functions/types.js';
import type { ServedDataset } from '../datasets/dataset.js';
import { SECONDS, SETTINGS, type ServerOptions } from '../options.js';
import { checker, type JsonSchema, objectOf, recordOf, TEXT, TEXTS } from '../schema.js';

/** How to reach a database or a cluster. */
export type Connector =
  { readonly type: 'postgres'; readonly url: string } | ({ readonly type: 'kafka' } & ClusterOptions);

/** A dataset in a config file, where connectors go by name and code by path. */
export interface DatasetConfig
  extends Omit<ServedDataset, 'store' | 'stream' | 'transform' | 'transformChange' | 'refresh'> {
  readonly store?: { readonly connector: string; readonly table: string };
  readonly stream?: { readonly connector: string; readonly topic: string; readonly replaces?: string };
  readonly transform?: string;
  readonly transformChange?: string;
  readonly refreshSeconds?: number;
}

/** A config file. */
export interface Config extends Omit<ServerOptions, 'datasets' | 'repository' | 'processors'> {
  readonly repository?: string;
  readonly connectors?: Readonly<Record<string, Connector>>;
  readonly datasets?: Readonly<Record<string, DatasetConfig>>;
  readonly processors?: Readonly<Record<string, string>>;
}

const SASL = objectOf(
  { mechanism: { enum: ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] }, username: TEXT, password: TEXT },
  ['mechanism', 'username', 'password'],
);

function connectorOf(type: string, properties: Record<string, JsonSchema>, required: string): JsonSchema {
  const isOfType = { properties: { type: { const: type } }, required: ['type'] };
  return { if: { not: isOfType }, else: objectOf({ type: {}, ...properties }, [required]) };
}

const CONNECTOR = {
  type: 'object',
  allOf: [
    { properties: { type: { enum: ['postgres', 'kafka'] } }, required: ['type'] },
    connectorOf('postgres', { url: TEXT }, 'url'),
    connectorOf('kafka', { brokers: TEXTS, tls: { type: ['boolean', 'object'] }, sasl: SASL }, 'brokers'),
  ],
};

const DATASET = objectOf({
  files: TEXTS,
  read: { type: 'object' },
  store: objectOf({ connector: TEXT, table: TEXT, columns: TEXTS, offsets: TEXT, timeoutSeconds: { type: 'number' } }, [
    'connector',
    'table',
  ]),
  columns: recordOf({ enum: [...NAMED_TYPES.keys()] }),
  stream: objectOf({ connector: TEXT, topic: TEXT, replaces: TEXT }, ['connector', 'topic']),
  id: TEXT,
  time: TEXT,
  derived: recordOf(TEXT),
  subset: TEXT,
  storage: { enum: ['memory', 'read-through'] },
  refreshSeconds: SECONDS,
  transform: TEXT,
  transformChange: TEXT,
  dataset: TEXT,
  every: TEXT,
  keep: { type: ['integer', 'string'] },
  resample: objectOf({ every: TEXT, zone: TEXT, offset: TEXT, columns: recordOf(TEXT) }, ['every', 'columns']),
  follows: TEXT,
  asOf: { type: 'boolean' },
  cacheBytes: { type: 'integer', minimum: 0 },
});

/** Refuses a config file's first mistake, by its key. */
export const checkConfig = checker<Config>(
  objectOf({
    ...SETTINGS,
    connectors: recordOf(CONNECTOR),
    datasets: recordOf(DATASET),
    repository: TEXT,
    processors: recordOf(TEXT),
  }),
  'BAD_CONFIG',
  'The file',
);
