import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Bars, DataType } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { NAMED_TYPES } from '../../functions/types.js';
import { fileStore } from '../../io/file-store.js';
import { DATA_FILES } from '../../io/input/file-names.js';
import { openInput } from '../../io/input/input.js';
import type { SeriesOptions } from '../../io/series/options.js';
import { readSeriesTable } from '../../io/series/read-series.js';
import type { Store } from '../../store/external/store.js';
import type { FrameOptions } from '../../store/frame-options.js';
import type { Fingerprint } from '../storage/data-folder.js';

/** Where a frame's first rows come from: one of `files`, `store`, `columns` and `follows`. The rest is as for `frames.bind`. */
export interface ServedDataset extends Partial<FrameOptions> {
  /** Paths of files or folders. Their id and time columns are found unless `id` and `time` are given. */
  readonly files?: readonly string[];
  /** How to read `files`, if they are ambiguous. */
  readonly read?: SeriesOptions;
  readonly store?: Store;
  /** The columns of a frame that starts empty. */
  readonly columns?: Readonly<Record<string, DataType['kind'] | `timestamp[${string}]`>>;
  /** Makes bars of the source, whose rows are then ticks, as are those of its stream and of writes. */
  readonly resample?: Bars & { readonly columns: Readonly<Record<string, string>> };
  /** The dataset that `resample` makes its bars from. */
  readonly follows?: string;
}

/** Whether the source is read again later, and so must be a store. */
export function isReread({ subset, storage, refresh }: ServedDataset): boolean {
  return subset !== undefined || refresh !== undefined || storage === 'read-through';
}

/** Refuses a dataset without exactly one source, or without keys. */
export function checkDataset(dataset: ServedDataset): void {
  const { files, store, columns, follows, resample, id, time } = dataset;
  if ([files, store, columns, follows].filter(Boolean).length !== 1) {
    throw new QuantframeError('BAD_OPTION', 'Give one of files, store and columns, or follows.');
  }
  if (resample && (store || isReread(dataset) || dataset.every !== undefined)) {
    throw new QuantframeError(
      'BAD_OPTION',
      'resample takes no store, refresh, subset or every. Make it follow a dataset that does.',
    );
  }
  if (follows && !resample) throw new QuantframeError('BAD_OPTION', 'follows needs resample.');
  if (follows) return;
  if ((!files || isReread(dataset)) && (id === undefined || time === undefined))
    throw new QuantframeError('BAD_OPTION', 'Give id and time.');
  const odd = Object.entries(columns ?? {}).find(([, type]) => !NAMED_TYPES.has(type));
  if (odd)
    throw new QuantframeError('BAD_OPTION', `columns.${odd[0]} must be one of ${[...NAMED_TYPES.keys()].join(', ')}.`);
}

/**
 * What changes when the source does, so that a checkpoint of the old one is not taken for it. Undefined if the dataset
 * is always read afresh, because the store has the last word or not all rows are in memory.
 */
export async function fingerprintOf(dataset: ServedDataset, leader?: Fingerprint): Promise<Fingerprint | undefined> {
  const { files = [], read, store, columns, stream, id, time, transform, resample, follows } = dataset;
  if (follows && !leader) return undefined;
  if ((store && !stream) || isReread(dataset) || transform) return undefined;
  const sources = files.flatMap((path) => openInput({ path }, DATA_FILES).sources);
  // A pipe can be read only once, and may give other rows each time.
  if (sources.some(({ size }) => size === undefined)) return undefined;
  // Behind a stream the files are only a seed, and a mere copy of them must not cost the checkpoint.
  const stats = sources.map(({ name = '', size, modified }) => [basename(name), size, stream ? 0 : modified]);
  const keep = stream ? undefined : dataset.keep;
  const settings = JSON.stringify({
    stats,
    read,
    store: store && true,
    columns,
    topic: stream?.topic,
    id,
    time,
    resample,
    keep,
    leader,
  });
  const content = createHash('sha256');
  for (const source of sources) for await (const chunk of source.chunks()) content.update(chunk);
  return {
    source: createHash('sha256').update(settings).digest('hex'),
    content: sources.length > 0 ? content.digest('hex') : undefined,
  };
}

/** A dataset's first rows or its store, with its keys. */
export async function openDataset(dataset: ServedDataset) {
  const { files, read, store, columns = {}, id, time } = dataset;
  const keys = { id: id as string, time: time as string };
  // Files that are one series each have no id column until they are read.
  if (files && isReread(dataset)) return { rows: fileStore(files, { time, ...read }), ...keys };
  if (files) {
    const paths = files.map((path) => ({ path }));
    const { table, ...found } = await readSeriesTable(paths, { id, time, ticks: dataset.resample && true, ...read });
    return { rows: table, ...found };
  }
  const schema = Object.entries(columns).map(([name, type]) => ({ name, type: NAMED_TYPES.get(type) as DataType }));
  return { rows: store ?? Table.concat(schema, []), ...keys };
}

/** The datasets, each after the one that it follows. */
export function leadersFirst(datasets: Readonly<Record<string, ServedDataset>>): [string, ServedDataset][] {
  const ordered = new Map<string, ServedDataset>();
  const add = (name: string, path: readonly string[]): void => {
    if (path.includes(name)) throw new QuantframeError('BAD_OPTION', `datasets.${name} follows itself.`);
    const { follows } = datasets[name];
    if (follows !== undefined && Object.hasOwn(datasets, follows)) add(follows, [...path, name]);
    ordered.set(name, datasets[name]);
  };
  for (const name of Object.keys(datasets)) add(name, []);
  return [...ordered];
}
