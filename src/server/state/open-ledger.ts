import { createHash } from 'node:crypto';
import type { ReplicableStream } from '../../connectors/shared-log.js';
import { bindDataset } from '../datasets/bind.js';
import { checkDataset } from '../datasets/dataset.js';
import { type ServerOptions, under } from '../options.js';
import { Gate } from './gate.js';
import type { Books, Ledger } from './ledger.js';
import { LocalLedger } from './local-ledger.js';
import { SharedLedger } from './shared-ledger.js';

/** Servers that follow the same topics arrive at the same name, and so are replicas without being told. */
function logTopicOf(gates: readonly Gate[]): string {
  const topics = [...new Set(gates.map(({ topic }) => topic))].sort();
  const rest = topics.length > 1 ? `.${createHash('sha256').update(topics.join()).digest('hex').slice(0, 8)}` : '';
  return `${topics[0]}${rest}.quantframe`;
}

async function sharedLedger(gates: readonly Gate[], name: unknown, books: Books): Promise<Ledger> {
  const topic = typeof name === 'string' ? name : logTopicOf(gates);
  const shared = (gates[0].source as ReplicableStream).sharedLog(topic);
  const id = await under('replicate', () => shared.open());
  books.folder?.checkLog({ id, topic });
  return new SharedLedger(id, topic, shared, gates, books);
}

/** Binds everything that the options and the checkpoint declare, and gives the ledger that goes on from there. */
export async function openLedger(options: ServerOptions, books: Books): Promise<Ledger> {
  const { holdings, folder, log } = books;
  const { frames, functions } = holdings.engine;
  const datasets = Object.entries(options.datasets ?? {});
  for (const [name, dataset] of datasets) await under(`datasets.${name}`, () => checkDataset(dataset));
  for (const [i, text] of (options.functions ?? []).entries())
    await under(`functions.${i}`, () => functions.bind(text));

  const gates = new Map<string, Gate>();
  for (const [name, { stream }] of options.replicate === false ? [] : datasets) {
    if (!stream || !('sharedLog' in stream)) continue;
    // A misspelt topic is reported before a log is made for it.
    await under(`datasets.${name}.stream`, () => stream.end(AbortSignal.timeout(60_000)));
    gates.set(name, new Gate(stream));
  }
  const ledger =
    gates.size > 0
      ? await sharedLedger([...gates.values()], options.replicate, books)
      : new LocalLedger(await folder?.openJournal(), books);

  for (const { name, source, topic } of frames.list().map((frame) => frame.describe())) {
    if (source === undefined && topic === undefined) holdings.admit(name, 0);
  }
  for (const [name, dataset] of datasets) {
    const gated = { ...dataset, stream: gates.get(name) ?? dataset.stream };
    await under(`datasets.${name}`, () => bindDataset(name, gated, holdings, folder, log));
  }
  if (options.repository) frames.attach(options.repository);
  if (folder?.checkpoint) await holdings.restore(folder.checkpoint.functions, folder.checkpoint.position);
  return ledger;
}
