import type { Engine } from '../api/engine/engine.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { Repository } from '../store/repository.js';
import type { ServedDataset } from './datasets/dataset.js';
import { type AccessOptions, isLoopback } from './http/access.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import type { LogOption } from './log.js';
import type { Processor } from './processors/processor.js';
import { checker, type JsonSchema, objectOf, TEXT, TEXTS } from './schema.js';

/** The options of a server. None is needed. */
export interface ServerOptions extends AccessOptions {
  /** The default is 8420. With 0, the system picks a free one. */
  readonly port?: number;
  /** An engine of your own, with whatever it has bound. It is left open when the server closes. */
  readonly engine?: Engine;
  /** The threads of the engine that the server makes otherwise. */
  readonly threads?: number;
  /** Frames that the server loads, and restores from its checkpoints. */
  readonly datasets?: Readonly<Record<string, ServedDataset>>;
  /** Further datasets, each loaded when a formula first names one of its fields. */
  readonly repository?: Repository;
  /** Definitions such as `MOMENTUM(x, n = 20) = x / LAG(x, n) - 1`. */
  readonly functions?: readonly string[];
  readonly processors?: Readonly<Record<string, Processor<never>>>;
  /** The default is 60. */
  readonly checkpointSeconds?: number;
  /** With Kafka datasets: the topic by which replicas agree, if not the usual one, or false to stand alone. */
  readonly replicate?: string | boolean;
  readonly limits?: Partial<Limits>;
  readonly log?: LogOption;
}

/** The longest that a timer can wait. */
export const SECONDS: JsonSchema = { type: 'number', exclusiveMinimum: 0, maximum: 2_000_000 };
const TOKEN = { type: 'string', minLength: 16 };
const limitOf = (name: string): JsonSchema => (name.endsWith('Seconds') ? SECONDS : { type: 'integer', minimum: 1 });

/** The options that are the same in a config file. */
export const SETTINGS: Record<string, JsonSchema> = {
  host: TEXT,
  port: { type: 'integer', minimum: 0, maximum: 65_535 },
  token: TOKEN,
  writeToken: TOKEN,
  hosts: TEXTS,
  origins: TEXTS,
  threads: { type: 'integer', minimum: 1 },
  functions: TEXTS,
  data: TEXT,
  checkpointSeconds: SECONDS,
  replicate: { ...TEXT, type: ['string', 'boolean'] },
  limits: objectOf(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, limitOf(name)]))),
  log: { enum: ['requests', 'events', 'off'] },
};
const checkSettings = checker(objectOf(SETTINGS), 'BAD_OPTION', 'The options');

/** Runs `work`, and puts the key that it is about before any error. */
export async function under<T>(key: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const code = error instanceof QuantframeError ? error.code : 'BAD_OPTION';
    throw new QuantframeError(code, `${key}: ${(error as Error).message}`, { cause: error });
  }
}

function refuse(problem: string): never {
  throw new QuantframeError('BAD_OPTION', problem);
}

/** Refuses mistakes and unsafe settings, before anything is opened. */
export function checkServerOptions(options: ServerOptions): void {
  checkOptions('serve', options, [...Object.keys(SETTINGS), 'engine', 'datasets', 'repository', 'processors']);
  const { engine, datasets, repository, processors = {}, ...settings } = options;
  checkSettings(JSON.parse(JSON.stringify(settings)));
  const { host, token, writeToken, origins = [] } = options;
  if (host !== undefined && !isLoopback(host) && token === undefined) {
    refuse(`host: other machines can reach ${host}, so it needs a token. Set token, or QUANTFRAME_TOKEN.`);
  }
  if (token !== undefined && token === writeToken) refuse('writeToken must differ from token.');
  for (const [key, text = 'x'] of Object.entries({ token, writeToken })) {
    if (!/^[!-~]+$/.test(text)) refuse(`${key} must be ASCII without spaces, to fit in a header.`);
  }
  for (const [i, origin] of origins.entries()) {
    if (URL.parse(origin)?.origin !== origin)
      refuse(`origins.${i} must be like https://app.example.com, with no path.`);
  }
  for (const [name, processor] of Object.entries(processors)) {
    if (!/^[\w-]+$/.test(name) || name === 'query')
      refuse(`processors.${name} needs another name, of a-z, 0-9, _ and -.`);
    if (typeof processor?.run !== 'function' || typeof processor.request !== 'object') {
      refuse(`processors.${name} must have a JSON Schema as request, and a function as run.`);
    }
    checkOptions(`processors.${name}`, processor, ['description', 'request', 'pure', 'writes', 'isHeavy', 'run']);
  }
}
