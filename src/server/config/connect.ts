import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import type { Store } from '../../store/external/store.js';
import type { Repository } from '../../store/repository.js';
import type { Stream } from '../../store/streams/stream.js';
import type { Config, Connector, DatasetConfig } from './schema.js';

function find<T extends Connector['type']>({ connectors = {} }: Config, name: string, wanted: T) {
  const known = Object.keys(connectors).filter((other) => connectors[other].type === wanted);
  if (!known.includes(name)) {
    throw new QuantframeError('BAD_CONFIG', `There is no ${wanted} connector ${name}. ${suggest(name, known)}`);
  }
  return connectors[name] as Extract<Connector, { type: T }>;
}

/** Clients are optional peers, so one may be absent. */
function needing<T>(client: string, module: Promise<T>): Promise<T> {
  return module.catch((cause) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new QuantframeError('MISSING_PEER', `It needs a package. Run: npm install ${client}`, { cause });
  });
}

/** The store that a dataset names. */
export async function storeOf(
  config: Config,
  { connector, ...rest }: Required<DatasetConfig>['store'],
): Promise<Store> {
  const { url } = find(config, connector, 'postgres');
  return (await needing('pg@8', import('../../connectors/postgres/index.js'))).postgresStore({ url, ...rest });
}

/** The stream that a dataset names. */
export async function streamOf(
  config: Config,
  { connector, ...rest }: Required<DatasetConfig>['stream'],
): Promise<Stream> {
  const { type, ...cluster } = find(config, connector, 'kafka');
  const { kafkaStream } = await needing('@platformatic/kafka@2', import('../../connectors/kafka/index.js'));
  return kafkaStream({ ...cluster, ...rest });
}

/** A schema repository, in which a source may be `CONNECTOR:TABLE`, and a topic is `CONNECTOR:TOPIC`. */
export async function repositoryOf(config: Config, place: string): Promise<Repository> {
  const { openRepository } = await import('../../io/repository.js');
  const partsOf = (text: string): string[] => text.split(/:(.*)/s);
  return openRepository(place, {
    store(source) {
      const [connector, table] = partsOf(source);
      return Object.hasOwn(config.connectors ?? {}, connector) ? storeOf(config, { connector, table }) : undefined;
    },
    stream(text) {
      const [connector, topic] = partsOf(text);
      return streamOf(config, { connector, topic });
    },
  });
}
