import { connect } from 'node:net';
import type pg from 'pg';

/** See "CancelRequest" under Message Formats in PostgreSQL's documentation of its protocol. */
const CANCEL_REQUEST_BYTES = 16;
const CANCEL_REQUEST_CODE = 80_877_102;
/** A request that arrives between two statements does nothing, so it is repeated. */
const REPEAT_MS = 250;
const GIVE_UP_MS = 5000;

/** A pool's connection, with members that pg has and its types leave out. */
export type Connection = pg.PoolClient &
  pg.Client & {
    /** The key that the server sent for cancelling statements. */
    readonly processID: number;
    readonly secretKey: number;
    ref(): void;
    unref(): void;
  };

/** Asks the server to stop a connection's statement. It needs no place in a pool, as `pg_cancel_backend` would. */
function sendCancel({ host, port, processID, secretKey }: Connection): Promise<void> {
  const request = Buffer.alloc(CANCEL_REQUEST_BYTES);
  for (const [index, word] of [CANCEL_REQUEST_BYTES, CANCEL_REQUEST_CODE, processID, secretKey].entries()) {
    request.writeInt32BE(word, 4 * index);
  }
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.setTimeout(GIVE_UP_MS, () => socket.destroy());
  socket.write(request);
  // The server closes the socket once it has passed the request on.
  return new Promise((resolve) => socket.on('error', () => {}).on('close', () => resolve()));
}

/**
 * Runs `work`, and cancels its statements on the server if the signal aborts. Closing the connection would not do:
 * PostgreSQL notices that only when it next sends a row. No request is left in flight to hit a later statement.
 */
export async function cancellable<T>(client: Connection, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const requests: Promise<void>[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const cancel = (): void => {
    if (requests.push(sendCancel(client)) * REPEAT_MS > GIVE_UP_MS) client.end();
    else timer = setTimeout(cancel, REPEAT_MS);
  };
  signal.addEventListener('abort', cancel);
  try {
    return await work();
  } finally {
    signal.removeEventListener('abort', cancel);
    clearTimeout(timer);
    await Promise.all(requests);
  }
}
