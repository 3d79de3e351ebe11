import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { QuantframeError } from '../../errors/error.js';
import type { Limits } from '../limits.js';

/** Longer than the minute for which load balancers commonly keep an idle connection. */
const KEEP_ALIVE_MS = 65_000;
const LOCAL: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** A listening socket. */
export interface HttpListener {
  readonly url: string;
  /** Takes no more connections, and resolves once the requests in hand are answered or their time is up. */
  drain(): Promise<void>;
}

/** Starts to listen. */
export async function listen(
  host: string,
  port: number,
  limits: Limits,
  answer: RequestListener,
): Promise<HttpListener> {
  const open = new Set<ServerResponse>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, headersTimeout: 10_000 }, (request, response) => {
    open.add(response);
    response.on('close', () => {
      open.delete(response);
      if (!server.listening && open.size === 0) server.closeAllConnections();
    });
    answer(request, response);
  });
  server.maxConnections = limits.connections;
  await once(server.listen(port, host, limits.connections), 'listening').catch((cause) => {
    const problem = cause.code === 'EADDRINUSE' ? 'another program is using it. Choose another port' : cause.message;
    throw new QuantframeError('CANNOT_LISTEN', `Cannot listen on port ${port} of ${host}: ${problem}.`, { cause });
  });
  const bound = server.address() as AddressInfo;
  const address = LOCAL[bound.address] ?? bound.address;
  return {
    url: `http://${address.includes(':') ? `[${address}]` : address}:${bound.port}`,
    async drain() {
      const closed = once(server.close(), 'close');
      const timer = setTimeout(() => server.closeAllConnections(), open.size > 0 ? (limits.runSeconds + 1) * 1000 : 0);
      await closed.finally(() => clearTimeout(timer));
    },
  };
}
