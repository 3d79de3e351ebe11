import { checkArity } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { Store } from '../store/external/store.js';
import type { FrameOptions } from '../store/frame-options.js';
import type { Dataset, Repository } from '../store/repository.js';
import type { Stream } from '../store/streams/stream.js';
import { fileStore } from './file-store.js';
import { openInput } from './input/input.js';
import { readAll } from './input/source.js';
import { urlStore } from './url-store.js';

/** How to reach what a repository names. */
export interface RepositoryOptions {
  /** The store for a dataset's `source`. If it gives none, the source is a file, folder or URL beside the repository. */
  readonly store?: (source: string) => Store | undefined | Promise<Store | undefined>;
  /** The stream for a dataset's `topic`. */
  readonly stream?: (topic: string) => Stream | Promise<Stream>;
}

type Entry = FrameOptions & { readonly source: string; readonly fields: readonly string[]; readonly topic?: string };

const KEYS = [
  'source',
  'fields',
  'topic',
  'id',
  'time',
  'derived',
  'dataset',
  'every',
  'asOf',
  'storage',
  'subset',
  'cacheBytes',
  'refresh',
];

function refuse(problem: string, cause?: unknown): never {
  throw new QuantframeError('BAD_REPOSITORY', problem, { cause });
}

function datasetOf(name: string, entry: Entry, base: URL, connect: RepositoryOptions): Dataset {
  checkOptions(`The dataset ${name}`, entry, KEYS);
  const { source, fields, topic, ...options } = entry;
  if (
    !Array.isArray(fields) ||
    [source, options.id, options.time, ...fields].some((text) => typeof text !== 'string')
  ) {
    refuse(`The dataset ${name} needs a source, an id, a time and a list of fields, all as text.`);
  }
  if (topic !== undefined && !connect.stream) refuse(`The dataset ${name} has a topic, so pass the option stream.`);
  const fromPlace = (): Store => {
    // Files that are one series each, or have a column for each ticker, get a column named id only as they are read.
    const keys = { id: options.id === 'id' ? undefined : options.id, time: options.time };
    const url = new URL(source, base);
    // A repository on another machine must not be able to name this one's files.
    if (url.protocol === 'file:' && base.protocol === 'file:') return fileStore(url, keys);
    if (!/^https?:$/.test(url.protocol)) refuse(`The dataset ${name} cannot be read from a ${url.protocol} address.`);
    if (options.subset || options.storage === 'read-through') {
      refuse(`The dataset ${name} is downloaded whole, so it can have no subset and cannot be read through.`);
    }
    return urlStore(url, keys);
  };
  return {
    name,
    fields: [...fields, ...Object.keys(options.derived ?? {})],
    open: async () => ({
      source: (await connect.store?.(source)) ?? fromPlace(),
      options: { ...options, stream: topic === undefined ? undefined : await connect.stream?.(topic) },
    }),
  };
}

/** Reads a schema repository, for `engine.frames.attach`, from the path or URL of a JSON file. */
export async function openRepository(place: string | URL, options: RepositoryOptions = {}): Promise<Repository> {
  checkArity('openRepository', arguments, 2);
  checkOptions('openRepository', options, ['store', 'stream']);
  const isUrl = /^(https?|file):/.test(String(place));
  const address =
    isUrl || globalThis.location
      ? new URL(place, globalThis.location?.href)
      : process.getBuiltinModule('url').pathToFileURL(place as string);
  const response = address.protocol === 'file:' ? undefined : await fetch(address);
  const base = response?.redirected ? new URL(response.url) : address;
  const [file] = openInput(response ?? address, /\.json$/).sources;
  const json = await new Response((await readAll(file)) as BodyInit)
    .json()
    .catch((error) => refuse(`${place} is not JSON: ${error.message}`, error));
  if (typeof json?.datasets !== 'object' || json.datasets === null) refuse(`${place} needs an object named datasets.`);
  return {
    datasets: Object.entries(json.datasets).map(([name, entry]) => datasetOf(name, entry as Entry, base, options)),
  };
}
