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

/** Brings the server up to everything that its host program or this client has seen. */
async function catchUp(exchange: HttpExchange, { wal, versions }: Services): Promise<void> {
  await wal.advance();
  const { headers } = exchange.request;
  await versions.reach(epochIn(headers['quantframe-after'] ?? headers['last-event-id'], wal.id) ?? 0);
  exchange.at(versions.current.epoch).response.setHeader('Quantframe-Log', wal.id);
}

async function follow(
  route: HttpRoute,
  hono: HonoContext,
  exchange: HttpExchange,
  { access, services }: AppContext,
): Promise<void> {
  if (route.access === 'write') access.checkWriter(exchange.request);
  if (route.access === 'read') access.checkReader(exchange.request);
  const query = hono.req.query();
  if (route.access !== 'open') {
    checkOptions(route.path, query, Object.keys(route.query ?? {}));
    await catchUp(exchange, services());
  }
  await route.handle({ exchange, parameters: { ...query, ...hono.req.param() }, services });
}

/** Whether an EventSource meets a refusal that will pass. Any status but 200 would close it for good. */
function shouldRetry({ request, response }: HttpExchange, status: number): boolean {
  const isEventSource = request.method === 'GET' && request.headers.accept === 'text/event-stream';
  return isEventSource && !response.headersSent && (status === 429 || status === 503);
}

/** An event stream that ends makes an EventSource connect again. */
function askToRetry({ response }: HttpExchange, error: unknown): void {
  const stream = new EventStream(response);
  stream.open();
  stream.sendError('unavailable', error);
  stream.end();
}

/** Answers HTTP requests by a list of routes. */
export function listenerFor(routes: readonly HttpRoute[], context: AppContext): RequestListener {
  const { access, limits, metrics, log } = context;
  const pending = { bytes: 0 };
  const handler =
    (label: string, work: (hono: HonoContext, exchange: HttpExchange) => unknown) => async (hono: HonoContext) => {
      const [{ incoming, outgoing }, began] = [hono.env, performance.now()];
      const exchange = new HttpExchange(incoming, outgoing, limits, pending);
      let failure: ReturnType<typeof failureOf> | undefined;
      try {
        outgoing.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff');
        access.checkSource(incoming, outgoing);
        if (context.isClosing()) throw new QuantframeError('CLOSED', 'The server is shutting down.');
        await work(hono, exchange);
      } catch (thrown) {
        const error = exchange.signal.aborted && outgoing.closed ? exchange.signal.reason : thrown;
        failure = failureOf(error);
        if (failure.status === 500) log('failure', { route: label, error, stack: (error as Error)?.stack });
        if (shouldRetry(exchange, failure.status)) askToRetry(exchange, error);
        else exchange.fail(failure);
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
      handler(route.path, (hono, exchange) => follow(route, hono, exchange, context)),
    );
  }
  const paths = [...new Set(routes.map(({ path }) => path))];
  for (const path of paths) {
    const methods = routes.flatMap((route) => (route.path === path ? route.method.toUpperCase() : []));
    const refuse = (_: HonoContext, { response }: HttpExchange): never => {
      response.setHeader('Allow', methods.join(', '));
      throw new QuantframeError('WRONG_METHOD', `${path} takes ${methods.join(' or ')}.`);
    };
    app.all(patternOf(path), handler(path, refuse));
  }
  const miss = ({ req }: HonoContext, { request }: HttpExchange): never => {
    access.checkReader(request);
    throw new QuantframeError('NOT_FOUND', `There is nothing at ${req.path}. ${suggest(req.path, paths)}`);
  };
  app.all('*', handler('unknown', miss));
  // The adapter would otherwise replace the Request and Response of the whole host program.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
