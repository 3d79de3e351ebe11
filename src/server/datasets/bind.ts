import { QuantframeError } from '../../errors/error.js';
import type { Collectable } from '../../store/frame-options.js';
import type { Logger } from '../log.js';
import type { ServerState } from '../state/server-state.js';
import type { DataFolder } from '../storage/data-folder.js';
import { fingerprintOf, isReread, openDataset, type ServedDataset } from './dataset.js';

/** Binds a dataset from the checkpoint if that still stands for it, and from its source otherwise. */
export async function bindDataset(
  name: string,
  dataset: ServedDataset,
  state: ServerState,
  folder: DataFolder | undefined,
  log: Logger,
): Promise<void> {
  const { files, read, store, columns, resample, follows, ...options } = dataset;
  const began = performance.now();
  const source = folder && (await fingerprintOf(dataset, folder.sources.get(follows ?? '')));
  const saved = folder?.checkpoint?.frames.find((frame) => frame.name === name);
  // Without a saved digest the files are read again, unless that could lose a stream's messages.
  const sameContent = saved?.content === source?.content || (dataset.stream && saved?.content === undefined);
  const usable = saved !== undefined && saved.source === source?.source && sameContent;
  if (saved && source && !usable && dataset.stream) {
    const problem = `Its source or its resample is not the one in ${folder.path}, which may have messages that the topic has dropped.`;
    const remedy = 'Put the old source back to keep them. To load it afresh, delete the file checkpoint there.';
    throw new QuantframeError('OTHER_SOURCE', `${problem} ${remedy}`);
  }
  const restored = usable ? await folder?.restore(saved) : undefined;
  const layout = restored?.restored.layout;
  const { rows, ...keys } = layout
    ? { rows: restored, id: layout.id.name, time: layout.time.name }
    : await openDataset(dataset);
  const onError = (error: Error): void => {
    log('dataset', { dataset: name, error });
    dataset.onError?.(error);
  };
  const { frames } = state.engine;
  if (resample) {
    const { refresh, ...rest } = options;
    const from = follows ?? (rows as Collectable);
    await frames.resample(name, from, { ...rest, ...resample, ...(!follows && keys), onError, restore: restored });
  } else await frames.bind(name, rows, { ...options, ...keys, onError });
  state.datasets.push(name);
  if (source) folder.sources.set(name, source);
  if (!store && !follows && !dataset.stream && !isReread(dataset)) state.admit(name, usable ? saved.position : 0);
  log('dataset', {
    dataset: name,
    from: restored ? 'checkpoint' : 'source',
    ms: Math.round(performance.now() - began),
  });
}
