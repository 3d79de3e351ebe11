import { QuantframeError } from '../../errors/error.js';
import type { Metrics } from '../metrics.js';
import { openApi } from './openapi.js';
import { EPOCH, type HttpRoute, jsonWith } from './route.js';

const PROMETHEUS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';
const PLAIN = { 'text/plain': { type: 'string' } };

const lineOf = ({ method, path, summary }: HttpRoute): string =>
  `${`${method.toUpperCase()} ${path}`.padEnd(25)} ${summary}\n`;

/** Some routes, followed by those that are about the server itself. */
export function withOperations(others: readonly HttpRoute[], metrics: Metrics): HttpRoute[] {
  const routes: HttpRoute[] = [
    ...others,
    {
      method: 'get',
      path: '/health',
      summary: 'Succeeds while the process can answer at all.',
      access: 'open',
      gives: jsonWith({ status: { const: 'ok' } }),
      handle: () => ({ status: 'ok' }),
    },
    {
      method: 'get',
      path: '/ready',
      summary: 'Succeeds from when the data is loaded and caught up, until shutdown.',
      access: 'open',
      gives: jsonWith({ status: { const: 'ready' }, epoch: EPOCH }),
      handle({ services: { wal, versions } }) {
        // A replica that has lost its brokers stays ready: they all have, and old answers are better than none.
        if (wal.problem instanceof QuantframeError && wal.problem.code === 'STORAGE_FAILED') throw wal.problem;
        return { status: 'ready', epoch: versions.current.epoch };
      },
    },
    {
      method: 'get',
      path: '/metrics',
      summary: "Gives metrics in Prometheus's text format.",
      gives: PLAIN,
      handle: ({ exchange, services }) => exchange.send(metrics.text(services), PROMETHEUS_TYPE),
    },
    {
      method: 'get',
      path: '/openapi.json',
      summary: 'Gives the OpenAPI document.',
      gives: jsonWith({}),
      handle: () => openApi(routes),
    },
    {
      method: 'get',
      path: '/',
      summary: 'Lists the operations.',
      gives: PLAIN,
      handle: ({ exchange }) => exchange.send(routes.map(lineOf).join(''), 'text/plain; charset=utf-8'),
    },
  ];
  return routes;
}
