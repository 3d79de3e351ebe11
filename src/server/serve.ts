import type { Engine } from '../api/engine/engine.js';
import { QuantframeError } from '../errors/error.js';
import { Access } from './http/access.js';
import { listenerFor } from './http/app.js';
import { listen } from './http/listener.js';
import { DEFAULT_LIMITS } from './limits.js';
import { loggerFor } from './log.js';
import { Metrics } from './metrics.js';
import { checkServerOptions, type ServerOptions } from './options.js';
import { queryProcessor } from './processors/query.js';
import { withOperations } from './routes/operations.js';
import { processorRoute, STATE_ROUTES } from './routes/queries.js';
import { REGISTRY_ROUTES } from './routes/registries.js';
import { openServices, type Services } from './services.js';

/** A running server. */
export interface Server {
  readonly url: string;
  readonly engine: Engine;
  /** Answers the requests in hand, writes a last checkpoint, and stops. */
  close(): Promise<void>;
}

/** Starts a server, and resolves once it is ready. While it loads, it answers for its health alone. */
export async function serve(options: ServerOptions = {}): Promise<Server> {
  checkServerOptions(options);
  const { host = '127.0.0.1', port = 8420, processors } = options;
  const given = Object.entries(options.limits ?? {}).filter(([, limit]) => limit !== undefined);
  const limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
  const log = loggerFor(options.log);
  const metrics = new Metrics();
  const named = Object.entries({ query: queryProcessor, ...processors });
  const routes = [
    processorRoute('/query', 'query', queryProcessor),
    ...named.map(([name, processor]) => processorRoute(`/processors/${name}`, name, processor)),
    ...STATE_ROUTES,
    ...REGISTRY_ROUTES,
  ];

  let ready: Services | undefined;
  let closing: Promise<void> | undefined;
  const services = (): Services => {
    if (ready) return ready;
    throw new QuantframeError('NOT_READY', 'The server is loading its data.');
  };
  const context = {
    access: new Access(options),
    limits,
    metrics,
    log,
    services,
    isClosing: () => closing !== undefined,
  };
  const listener = await listen(host, port, limits, listenerFor(withOperations(routes, metrics), context));
  const undoing: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    ready?.subscriptions.close();
    await listener.drain();
    for (const undo of undoing) await undo();
    if (ready) log('closed');
  };
  ready = await openServices(options, limits, log, (undo) => undoing.unshift(undo)).catch(async (error) => {
    await stop();
    throw error;
  });
  const { url } = listener;
  const { engine, current } = ready.versions;
  log('ready', { url, epoch: current.epoch, writes: options.data !== undefined && options.writeToken !== undefined });
  return { url, engine, close: () => (closing ??= stop()) };
}
