import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { suggest } from '../../errors/suggest.js';
import type { Limits } from '../limits.js';
import { EventStream } from '../live/event-stream.js';
import type { Logger } from '../log.js';
import type { Metrics } from '../metrics.js';
import type { HttpRoute } from '../routes/route.js';
import type { Services } from '../services.js';
import type { Access } from './access.js';
import { epochIn, HttpExchange } from './exchange.js';
import { failureOf } from './failure.js';

const PREFLIGHT = {
  'Access-Control-Allow-Methods': 'GET, POST, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, Last-Event-ID, Quantframe-After',
  'Access-Control-Max-Age': '600',
};

/** What every request goes through. */
export interface AppContext {
  readonly access: Access;
  readonly limits: Limits;
  readonly metrics: Metrics;
  readonly log: Logger;
  services(): Services;
  isClosing(): boolean;
}

type HonoContext = Context<{ Bindings: HttpBindings }>;
type Work = (request: HonoContext['req'], exchange: HttpExchange) => unknown;

/** Brings the server up to everything that its host program or this client has seen. */
async function catchUp(exchange: HttpExchange, { wal, versions }: Services): Promise<void> {
  await wal.advance();
  const { headers } = exchange.request;
  await versions.reach(epochIn(headers['quantframe-after'] ?? headers['last-event-id'], wal.id) ?? 0);
  exchange.at(versions.current.epoch).response.setHeader('Quantframe-Log', wal.id);
}

/** Runs the route that has the request's method, among those of one path. */
function dispatchAmong(routes: readonly HttpRoute[], context: AppContext): Work {
  return async (request, exchange) => {
    const method = request.method === 'HEAD' ? 'get' : request.method.toLowerCase();
    const route = routes.find((own) => own.method === method);
    if (!route) {
      const methods = routes.map((own) => own.method.toUpperCase());
      exchange.response.setHeader('Allow', methods.join(', '));
      throw new QuantframeError('WRONG_METHOD', `${routes[0].path} takes ${methods.join(' or ')}.`);
    }
    const query = request.query();
    if (route.access !== 'open') {
      if (route.access === 'write') context.access.checkWriter(exchange.request);
      else context.access.checkReader(exchange.request);
      checkOptions(route.path, query, Object.keys(route.query ?? {}));
      await catchUp(exchange, context.services());
    }
    const parameters = { ...query, ...request.param() };
    const call = {
      exchange,
      parameters,
      get services() {
        return context.services();
      },
    };
    const answer = (await route.handle(call)) as { epoch?: number } | undefined;
    if (answer?.epoch !== undefined) exchange.at(answer.epoch);
    if (answer) exchange.json(answer);
  };
}

/** Any status but 200 closes an EventSource for good. For a refusal that will pass, it gets a stream that ends. */
function refuse(exchange: HttpExchange, error: unknown): void {
  const { request, response } = exchange;
  const failure = failureOf(error);
  const isEventSource = request.method === 'GET' && request.headers.accept === 'text/event-stream';
  if (isEventSource && !response.headersSent && [429, 503].includes(failure.status)) {
    new EventStream(response).open().sendError('unavailable', error).end();
  } else exchange.fail(failure);
}

/** Answers HTTP requests by a list of routes. */
export function listenerFor(routes: readonly HttpRoute[], context: AppContext): RequestListener {
  const { access, limits, metrics, log } = context;
  const pending = { bytes: 0 };
  const handler = (label: string, work: Work) => async (hono: HonoContext) => {
    const { incoming, outgoing } = hono.env;
    const began = performance.now();
    const exchange = new HttpExchange(incoming, outgoing, limits, pending);
    let failure: ReturnType<typeof failureOf> | undefined;
    try {
      outgoing.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff');
      access.checkSource(incoming, outgoing);
      if (context.isClosing()) throw new QuantframeError('CLOSED', 'The server is shutting down.');
      await work(hono.req, exchange);
    } catch (thrown) {
      const error = exchange.signal.aborted && outgoing.closed ? exchange.signal.reason : thrown;
      failure = failureOf(error);
      if (failure.status === 500) log('failure', { route: label, error, stack: (error as Error)?.stack });
      refuse(exchange, error);
    }
    const status = failure?.status ?? outgoing.statusCode;
    const ms = performance.now() - began;
    const epoch = outgoing.getHeader('Quantframe-Epoch');
    metrics.observe(label, status, ms / 1000);
    log('request', { method: incoming.method, route: label, status, code: failure?.code, ms: +ms.toFixed(1), epoch });
    return RESPONSE_ALREADY_SENT;
  };

  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false });
  const preflight: Work = (_, { response }) => response.writeHead(204, PREFLIGHT).end();
  app.options('*', handler('preflight', preflight));
  const paths = [...new Set(routes.map(({ path }) => path))];
  for (const path of paths) {
    const own = routes.filter((route) => route.path === path);
    app.all(path.replace(/\{(\w+)\}/g, ':$1'), handler(path, dispatchAmong(own, context)));
  }
  const miss: Work = ({ path }, { request }) => {
    access.checkReader(request);
    throw new QuantframeError('NOT_FOUND', `There is nothing at ${path}. ${suggest(path, paths)}`);
  };
  app.all('*', handler('unknown', miss));
  // The adapter would otherwise replace the Request and Response of the whole host program.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
