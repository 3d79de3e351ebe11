import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { QuantframeError } from '../../errors/error.js';
import type { ServedDataset } from '../datasets/dataset.js';
import { type ServerOptions, under } from '../options.js';
import { repositoryOf, storeOf, streamOf } from './connect.js';
import { parseConfig } from './parse.js';
import { type Config, checkConfig, type DatasetConfig } from './schema.js';

/** Replaces each `${NAME}` in a string by that variable of the environment, which keeps secrets out of the file. */
function withVariables(value: unknown, key: string): unknown {
  if (typeof value === 'string') {
    return value.replace(/\$\{(\w+)\}/g, (_, name) => {
      if (process.env[name] !== undefined) return process.env[name];
      throw new QuantframeError('BAD_CONFIG', `${key} needs the environment variable ${name}.`);
    });
  }
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([name, inner]) => [
    name,
    withVariables(inner, key ? `${key}.${name}` : name),
  ]);
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

function load(key: string, path: string) {
  return under(key, async () => {
    const module = await import(pathToFileURL(path).href);
    if (module.default === undefined) throw new QuantframeError('BAD_CONFIG', `${path} has no default export.`);
    return module.default;
  });
}

async function datasetOf(key: string, declared: DatasetConfig, config: Config, folder: string): Promise<ServedDataset> {
  const { files, store, stream, transform, transformChange, refreshSeconds, ...rest } = declared;
  return {
    ...rest,
    files: files?.map((file) => resolve(folder, file)),
    store: store && (await under(`${key}.store`, () => storeOf(config, store))),
    stream: stream && (await under(`${key}.stream`, () => streamOf(config, stream))),
    transform: transform && (await load(`${key}.transform`, resolve(folder, transform))),
    transformChange: transformChange && (await load(`${key}.transformChange`, resolve(folder, transformChange))),
    refresh: refreshSeconds && refreshSeconds * 1000,
  };
}

async function mapValues<A, B>(record: Readonly<Record<string, A>> = {}, make: (value: A, name: string) => Promise<B>) {
  const entries = Object.entries(record).map(async ([name, value]) => [name, await make(value, name)] as const);
  return Object.fromEntries(await Promise.all(entries));
}

/** The options for `serve` that a JSON file declares. Its paths start from its own folder. */
export function readConfig(path: string): Promise<ServerOptions> {
  return under(path, async () => {
    const folder = dirname(path);
    const config = checkConfig(withVariables(parseConfig(await readFile(path)), ''));
    const { connectors, datasets, repository, processors, data, ...settings } = config;
    const place = repository && (/^(https?|file):/.test(repository) ? repository : resolve(folder, repository));
    return {
      ...settings,
      repository: place ? await under('repository', () => repositoryOf(config, place)) : undefined,
      data: data && resolve(folder, data),
      datasets: await mapValues(datasets, (dataset, name) => datasetOf(`datasets.${name}`, dataset, config, folder)),
      processors: await mapValues(processors, (file, name) => load(`processors.${name}`, resolve(folder, file))),
    };
  });
}
