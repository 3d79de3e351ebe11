import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { QuantframeError } from '../../errors/error.js';

/** Who may reach a server. */
export interface AccessOptions {
  /** The address to listen on, 127.0.0.1 by default. Any but a loopback address needs `token`. */
  readonly host?: string;
  /** If set, every request but those for health and readiness must bear this, or `writeToken`. */
  readonly token?: string;
  /** What a write must bear. Without one, there are no writes. */
  readonly writeToken?: string;
  /** The folder for the journal and the checkpoints. Without one, there are no writes. */
  readonly data?: string;
  /** Names that requests may have in their Host header, besides the server's own address. */
  readonly hosts?: readonly string[];
  /** Origins whose pages may call the server, such as https://app.example.com. */
  readonly origins?: readonly string[];
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Whether only this machine can reach an address. */
export function isLoopback(host: string): boolean {
  return host === 'localhost' || (isIP(host) > 0 && LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
}

const nameOf = (host: string): string => (/^\[(.*)\]|^([^:]*)/.exec(host) ?? []).slice(1).join('').toLowerCase();
const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

function bears({ headers }: IncomingMessage, token: string | undefined): boolean {
  const given = /^Bearer +(.+)/i.exec(headers.authorization ?? '')?.[1];
  return given !== undefined && token !== undefined && timingSafeEqual(digestOf(given), digestOf(token));
}

/** Decides which requests are answered. */
export class Access {
  readonly #options: AccessOptions;
  readonly #hosts: Set<string>;

  constructor(options: AccessOptions) {
    this.#options = options;
    const listed = (options.hosts ?? []).map(nameOf);
    this.#hosts = new Set(['localhost', '127.0.0.1', '::1', options.host?.toLowerCase() ?? 'localhost', ...listed]);
  }

  /** Refuses a name that someone else's DNS could point here, and a page that is not listed. */
  checkSource({ headers, socket }: IncomingMessage, response: ServerResponse): void {
    const { host = '', origin } = headers;
    if (!this.#hosts.has(nameOf(host)) && nameOf(host) !== socket.localAddress?.replace(/^::ffff:/, '')) {
      throw new QuantframeError('FORBIDDEN_HOST', `The server does not answer to ${host}. List it under hosts.`);
    }
    response.setHeader('Vary', 'Origin');
    if (origin !== undefined && this.#options.origins?.includes(origin)) {
      response.setHeader('Access-Control-Allow-Origin', origin);
      response.setHeader(
        'Access-Control-Expose-Headers',
        'Quantframe-Epoch, Quantframe-Log, Quantframe-Rows, Retry-After',
      );
      return;
    }
    // A browser says how the page relates to the URL that it asked for, whatever a proxy then does to the scheme and
    // the Host. It says so for <img> and <script> too, which have no Origin, but only to secure and local addresses.
    const site = headers['sec-fetch-site'];
    const isOwnOrigin = origin === undefined || URL.parse(origin)?.host === host;
    if (site === 'same-origin' || (isOwnOrigin && !site?.endsWith('-site'))) return;
    const problem = `Pages from ${origin ?? 'other origins'} may not call this server.`;
    throw new QuantframeError('FORBIDDEN_ORIGIN', `${problem} List the origin under origins.`);
  }

  checkReader(request: IncomingMessage): void {
    const { token, writeToken } = this.#options;
    if (token === undefined || bears(request, token) || bears(request, writeToken)) return;
    throw new QuantframeError('UNAUTHORIZED', "Send the server's token in the header Authorization: Bearer TOKEN.");
  }

  checkWriter(request: IncomingMessage): void {
    const { token, writeToken, data } = this.#options;
    if (writeToken === undefined || data === undefined) {
      throw new QuantframeError('READ_ONLY', 'This server takes no writes. It needs a write token and a data folder.');
    }
    if (bears(request, writeToken)) return;
    const code = bears(request, token) ? 'FORBIDDEN' : 'UNAUTHORIZED';
    throw new QuantframeError(code, 'Send the write token in the header Authorization: Bearer TOKEN.');
  }
}
