import type { ServerResponse } from 'node:http';
import { failureOf } from '../http/failure.js';

/** A comment goes out this often, so that clients and proxies can tell a quiet stream from a dead one. */
const HEARTBEAT_MS = 1000;
/** How long an EventSource waits before it connects again. */
const RETRY_MS = 1000;

/** A response of server-sent events: https://html.spec.whatwg.org/multipage/server-sent-events.html. */
export class EventStream {
  constructor(readonly response: ServerResponse) {}

  /** Whether it has begun, has not ended, and has no backlog. */
  get isWritable(): boolean {
    const { headersSent, writableEnded, writableNeedDrain } = this.response;
    return headersSent && !writableEnded && !writableNeedDrain;
  }

  /** Sends the head, unless that is done. Until then, the request can still be refused with a status. */
  open(): this {
    const { response } = this;
    if (response.headersSent || response.closed) return this;
    // nginx would otherwise hold events back until its buffer is full.
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
    response.write(`retry: ${RETRY_MS}\n\n`);
    const heartbeat = setInterval(() => this.isWritable && response.write(':\n\n'), HEARTBEAT_MS).unref();
    response.on('close', () => clearInterval(heartbeat));
    return this;
  }

  /** Sends an event whose other fields are encoded already, so that streams can share them. */
  send(name: string | undefined, fields: Uint8Array | string): void {
    const { response } = this;
    if (!response.headersSent || response.writableEnded) return;
    if (name !== undefined) response.write(`event: ${name}\n`);
    response.write(fields);
  }

  /** Sends an error as an event, with the status that a request would have got. */
  sendError(name: string, error: unknown): this {
    this.send(name, `data: ${JSON.stringify({ error: failureOf(error) })}\n\n`);
    return this;
  }

  /** Ends it, if it has begun. */
  end(): void {
    if (this.response.headersSent) this.response.end();
  }
}
