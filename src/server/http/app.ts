import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { suggest } from '../../errors/suggest.js';
import type { Limits } from '../limits.js';
import type { Logger } from '../log.js';
import type { Metrics } from '../metrics.js';
import type { Route } from '../routes/route.js';
import type { Services } from '../services.js';
import type { Access } from './access.js';
import { Exchange } from './exchange.js';
import { failureOf } from './failure.js';

const PREFLIGHT = {
  'Access-Control-Allow-Methods': 'GET, POST, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, Last-Event-ID, Quantframe-After',
  'Access-Control-Max-Age': '600',
};

/** What every request goes through. */
export interface Front {
  readonly access: Access;
  readonly limits: Limits;
  readonly metrics: Metrics;
  readonly log: Logger;
  services(): Services;
  isClosing(): boolean;
}

type Hit = Context<{ Bindings: HttpBindings }>;

/** Brings the server up to everything that its host program or this client has seen. */
async function catchUp(exchange: Exchange, { ledger, timeline }: Services): Promise<void> {
  await ledger.tick();
  const seen = String(exchange.request.headers['quantframe-after']).split(',');
  const epoch = seen.map((pair) => pair.trim().split('=')).find(([log]) => log === ledger.id)?.[1];
  await timeline.reach(Number(epoch));
  exchange.at(timeline.current.epoch).response.setHeader('Quantframe-Log', ledger.id);
}

async function follow(route: Route, hit: Hit, exchange: Exchange, { access, services }: Front): Promise<void> {
  if (route.access === 'write') access.checkWriter(exchange.request);
  if (route.access === 'read') access.checkReader(exchange.request);
  const query = hit.req.query();
  if (route.access !== 'open') {
    checkOptions(route.path, query, Object.keys(route.query ?? {}));
    await catchUp(exchange, services());
  }
  await route.handle({ exchange, parameters: { ...query, ...hit.req.param() }, services });
}

/** Answers HTTP requests by a list of routes. */
export function listenerFor(routes: readonly Route[], front: Front): RequestListener {
  const { access, limits, metrics, log } = front;
  const pending = { bytes: 0 };
  const handler = (label: string, work: (hit: Hit, exchange: Exchange) => unknown) => async (hit: Hit) => {
    const [{ incoming, outgoing }, began] = [hit.env, performance.now()];
    const exchange = new Exchange(incoming, outgoing, limits, pending);
    let failure: ReturnType<typeof failureOf> | undefined;
    try {
      outgoing.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff');
      access.checkSource(incoming, outgoing);
      if (front.isClosing()) throw new QuantframeError('CLOSED', 'The server is shutting down.');
      await work(hit, exchange);
    } catch (thrown) {
      const error = exchange.signal.aborted && outgoing.closed ? exchange.signal.reason : thrown;
      failure = failureOf(error);
      if (failure.status === 500) log('failure', { route: label, error, stack: (error as Error)?.stack });
      exchange.fail(failure);
    }
    const [status, ms] = [failure?.status ?? outgoing.statusCode, performance.now() - began];
    const epoch = outgoing.getHeader('Quantframe-Epoch');
    metrics.observe(label, status, ms / 1000);
    log('request', { method: incoming.method, route: label, status, code: failure?.code, ms: +ms.toFixed(1), epoch });
    return RESPONSE_ALREADY_SENT;
  };

  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false });
  const patternOf = (path: string): string => path.replace(/\{(\w+)\}/g, ':$1');
  app.options(
    '*',
    handler('preflight', (_, { response }) => response.writeHead(204, PREFLIGHT).end()),
  );
  for (const route of routes) {
    app.on(
      route.method,
      patternOf(route.path),
      handler(route.path, (hit, exchange) => follow(route, hit, exchange, front)),
    );
  }
  const paths = [...new Set(routes.map(({ path }) => path))];
  for (const path of paths) {
    const methods = routes.flatMap((route) => (route.path === path ? route.method.toUpperCase() : []));
    const refuse = (_: Hit, { response }: Exchange): never => {
      response.setHeader('Allow', methods.join(', '));
      throw new QuantframeError('WRONG_METHOD', `${path} takes ${methods.join(' or ')}.`);
    };
    app.all(patternOf(path), handler(path, refuse));
  }
  const miss = ({ req }: Hit, { request }: Exchange): never => {
    access.checkReader(request);
    throw new QuantframeError('NOT_FOUND', `There is nothing at ${req.path}. ${suggest(req.path, paths)}`);
  };
  app.all('*', handler('unknown', miss));
  // The adapter would otherwise replace the Request and Response of the whole host program.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
