import { createHash } from 'node:crypto';
import type { ReplicableStream } from '../../connectors/shared-log.js';
import { bindDataset } from '../datasets/bind.js';
import { checkDataset, leadersFirst } from '../datasets/dataset.js';
import { type ServerOptions, under } from '../options.js';
import { Barrier } from './barrier.js';
import { LocalWal } from './local-wal.js';
import { SharedWal } from './shared-wal.js';
import type { WalContext, WriteAheadLog } from './write-ahead-log.js';

/** Servers that follow the same topics arrive at the same name, and so are replicas without being told. */
function logTopicOf(barriers: readonly Barrier[]): string {
  const topics = [...new Set(barriers.map(({ topic }) => topic))].sort();
  const rest = topics.length > 1 ? `.${createHash('sha256').update(topics.join()).digest('hex').slice(0, 8)}` : '';
  return `${topics[0]}${rest}.quantframe`;
}

async function sharedWal(barriers: readonly Barrier[], name: unknown, context: WalContext): Promise<WriteAheadLog> {
  const topic = typeof name === 'string' ? name : logTopicOf(barriers);
  const shared = (barriers[0].source as ReplicableStream).sharedLog(topic);
  const id = await under('replicate', () => shared.open());
  context.folder?.checkLog({ id, topic });
  return new SharedWal(id, topic, shared, barriers, context);
}

/** Binds the datasets, restores the checkpoint, and opens the write-ahead log. */
export async function openWal(options: ServerOptions, context: WalContext): Promise<WriteAheadLog> {
  const { state, folder, log } = context;
  const { frames } = state.engine;
  const datasets = leadersFirst(options.datasets ?? {});
  for (const [name, dataset] of datasets) await under(`datasets.${name}`, () => checkDataset(dataset));

  const barriers = new Map<string, Barrier>();
  for (const [name, { stream }] of options.replicate === false ? [] : datasets) {
    if (!stream || !('sharedLog' in stream)) continue;
    // A misspelt topic is reported before a log is made for it.
    await under(`datasets.${name}.stream`, () => stream.end(AbortSignal.timeout(60_000)));
    barriers.set(name, new Barrier(stream));
  }
  const wal =
    barriers.size > 0
      ? await sharedWal([...barriers.values()], options.replicate, context)
      : new LocalWal(await folder?.openJournal(), context);

  for (const { name, source, topic } of frames.list().map((frame) => frame.describe())) {
    if (source === undefined && topic === undefined) state.admit(name, 0);
  }
  for (const [name, dataset] of datasets) {
    const withBarrier = { ...dataset, stream: barriers.get(name) ?? dataset.stream };
    await under(`datasets.${name}`, () => bindDataset(name, withBarrier, state, folder, log));
  }
  if (options.repository) frames.attach(options.repository);
  if (folder?.checkpoint) await state.restore(folder.checkpoint, folder.checkpoint.position);
  return wal;
}
