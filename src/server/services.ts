import { Engine } from '../api/engine/engine.js';
import { RequestQueue } from './http/request-queue.js';
import type { Limits } from './limits.js';
import { Subscriptions } from './live/subscriptions.js';
import type { Logger } from './log.js';
import { type ServerOptions, under } from './options.js';
import { readQueues } from './processors/admission.js';
import { Dispatcher } from './processors/dispatcher.js';
import { HeldSnapshots } from './state/held-snapshots.js';
import { openWal } from './state/open-wal.js';
import { ServerState } from './state/server-state.js';
import { Versions } from './state/versions.js';
import { Checkpoints } from './storage/checkpoints.js';
import { DataFolder } from './storage/data-folder.js';

/** Writes that may share one flush. */
const WRITES_AT_ONCE = 64;

/** The parts of a running server that its routes use. */
export type Services = Awaited<ReturnType<typeof openServices>>;

/** Loads the data and catches up. `defer` hears how to undo each step, which is to happen in reverse order. */
export async function openServices(
  options: ServerOptions,
  limits: Limits,
  log: Logger,
  defer: (undo: () => unknown) => void,
) {
  const { data, checkpointSeconds = 60 } = options;
  const folder = data === undefined ? undefined : await under('data', () => DataFolder.open(data));
  defer(() => folder?.close());
  const engine = options.engine ?? new Engine({ threads: options.threads });
  defer(() => options.engine ?? engine.close());
  for (const [i, text] of (options.functions ?? []).entries())
    await under(`functions.${i}`, () => engine.functions.bind(text));
  const versions = new Versions(engine);
  const state = new ServerState(engine, log);
  defer(async () => {
    versions.close();
    for (const name of state.datasets.toReversed()) await engine.frames.unbind(name);
  });

  const wal = await openWal(options, { versions, state, folder, log });
  defer(() => wal.close());
  await wal.start();
  state.checkWritesShown();
  const checkpoints = folder && new Checkpoints(folder, versions, wal, log, checkpointSeconds);
  defer(() => checkpoints?.close());
  checkpoints?.save();

  const snapshots = new HeldSnapshots(limits);
  defer(() => snapshots.close());
  const reads = { versions, wal, queues: readQueues(limits), limits, log };
  const dispatcher = new Dispatcher(reads);
  const subscriptions = new Subscriptions(reads);
  const writes = new RequestQueue(WRITES_AT_ONCE, limits);
  return { ...reads, state, dispatcher, subscriptions, writes, snapshots, checkpoints };
}
