import { Engine } from '../api/engine/engine.js';
import { Lane } from './http/lane.js';
import type { Limits } from './limits.js';
import { Feeds } from './live/feeds.js';
import type { Logger } from './log.js';
import { type ServerOptions, under } from './options.js';
import { Dispatcher } from './processors/dispatcher.js';
import { HeldSnapshots } from './state/held-snapshots.js';
import { Holdings } from './state/holdings.js';
import type { Ledger } from './state/ledger.js';
import { openLedger } from './state/open-ledger.js';
import { Timeline } from './state/timeline.js';
import { Checkpoints } from './storage/checkpoints.js';
import { DataFolder } from './storage/data-folder.js';

/** Writes that may share one flush. */
const WRITES_AT_ONCE = 64;

/** The parts of a running server that its routes use. */
export interface Services {
  readonly timeline: Timeline;
  readonly holdings: Holdings;
  readonly ledger: Ledger;
  readonly dispatcher: Dispatcher;
  readonly writes: Lane;
  readonly feeds: Feeds;
  readonly snapshots: HeldSnapshots;
  readonly checkpoints: Checkpoints | undefined;
}

/** Loads the data and catches up. `defer` hears how to undo each step, which is to happen in reverse order. */
export async function openServices(
  options: ServerOptions,
  limits: Limits,
  log: Logger,
  defer: (undo: () => unknown) => void,
): Promise<Services> {
  const { data, checkpointSeconds = 60 } = options;
  const folder = data === undefined ? undefined : await under('data', () => DataFolder.open(data));
  defer(() => folder?.close());
  const engine = options.engine ?? new Engine({ threads: options.threads });
  const [timeline, holdings] = [new Timeline(engine), new Holdings(engine)];
  defer(async () => {
    timeline.close();
    for (const name of holdings.datasets) await engine.frames.unbind(name);
    if (!options.engine) await engine.close();
  });

  const ledger = await openLedger(options, { timeline, holdings, folder, log });
  defer(() => ledger.close());
  await ledger.start();
  const checkpoints = folder && new Checkpoints(folder, timeline, ledger, log, checkpointSeconds);
  defer(() => checkpoints?.close());
  checkpoints?.save();

  const snapshots = new HeldSnapshots(limits);
  defer(() => snapshots.close());
  const [dispatcher, feeds] = [new Dispatcher(timeline, ledger, limits), new Feeds(timeline, ledger, limits)];
  return {
    timeline,
    holdings,
    ledger,
    dispatcher,
    writes: new Lane(WRITES_AT_ONCE, limits),
    feeds,
    snapshots,
    checkpoints,
  };
}
