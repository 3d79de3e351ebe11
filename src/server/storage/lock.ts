import { once } from 'node:events';
import { stat, unlink } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { QuantframeError } from '../../errors/error.js';

const PREFIXES: Partial<Record<NodeJS.Platform, string>> = { linux: '\0', win32: '\\\\.\\pipe\\' };

async function hold(address: string): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(address);
  try {
    await once(server, 'listening');
    return server.unref();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return undefined;
  }
}

/** Outside Linux and Windows the socket is a file, which stays behind after a crash with nobody listening. */
async function isAbandoned(address: string): Promise<boolean> {
  const socket = connect(address);
  return once(socket, 'connect')
    .then(
      () => false,
      () => true,
    )
    .finally(() => socket.destroy());
}

/**
 * Keeps a second server out of a folder, and gives the function that lets go. The lock is a local socket named after
 * the folder, because the system frees that however its holder ends, and a process id in a file may be reused.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  const { dev, ino } = await stat(folder, { bigint: true });
  const name = `quantframe-${dev}-${ino}`;
  const prefix = PREFIXES[process.platform];
  const address = prefix ? prefix + name : join(tmpdir(), name);
  let server = await hold(address);
  if (!server && !prefix && (await isAbandoned(address))) server = await unlink(address).then(() => hold(address));
  if (server) return () => server.close();
  throw new QuantframeError('FOLDER_IN_USE', `Another server is using ${folder}. Each needs a data folder of its own.`);
}
