import { QuantframeError } from '../../errors/error.js';
import { listFolder } from './folders.js';
import type { ByteSource, SeekableSource } from './source.js';

const CHUNK_BYTES = 1 << 20;
const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
};

// Looked up at run time, so that a bundler for the browser has nothing to resolve.
const fileSystem = () => globalThis.process?.getBuiltinModule?.('node:fs');
type FileSystem = ReturnType<typeof fileSystem>;

function unreadable(path: string, cause: unknown): Error {
  if (cause instanceof QuantframeError) return cause;
  const { code = '', message } = cause as { code?: string; message: string };
  return new QuantframeError('UNREADABLE_FILE', `Cannot read ${path}: ${REASONS[code] ?? message}.`, { cause });
}

async function* streamOf(fs: FileSystem, path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* fs.createReadStream(path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** No descriptor is held between reads, so a lazy frame has nothing to close. */
function fileSource(fs: FileSystem, path: string): ByteSource | SeekableSource {
  const stats = fs.statSync(path);
  if (!stats.isFile()) return { name: path, chunks: () => streamOf(fs, path) };
  const { size, mtimeMs } = stats;
  const absolute = process.getBuiltinModule('node:path').resolve(path);
  const read = async (start: number, end: number): Promise<Uint8Array> => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(absolute, 'r');
      for (let done = 0, count = 1; done < bytes.length && count > 0; done += count) {
        count = fs.readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), start + done);
      }
      const now = fs.fstatSync(descriptor);
      if (now.size === size && now.mtimeMs === mtimeMs) return bytes;
      throw new QuantframeError('FILE_CHANGED', `${path} has changed since it was opened. Read it again.`);
    } catch (error) {
      throw unreadable(path, error);
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  };
  // Setting up a stream costs more than reading a small file.
  const whole = async function* () {
    yield await read(0, size);
  };
  return {
    name: path,
    size,
    modified: mtimeMs,
    changed: stats.ctimeMs,
    read,
    chunks: () => (size <= CHUNK_BYTES ? whole() : streamOf(fs, absolute)),
  };
}

/** The file at a path, or the files of that folder whose names match. */
export function openPath(location: string | URL, names: RegExp): { sources: ByteSource[]; folder: boolean } {
  const fs = fileSystem();
  if (!fs) {
    const remedy = 'Pass a File, a Response from fetch, or bytes.';
    throw new QuantframeError('BAD_INPUT', `${location} is a path, and only Node reads paths. ${remedy}`);
  }
  if (/^https?:\/\//.test(String(location))) {
    throw new QuantframeError('BAD_INPUT', `${location} is not a path. Download it, or pass the Response from fetch.`);
  }
  const path = typeof location === 'string' ? location : process.getBuiltinModule('node:url').fileURLToPath(location);
  try {
    if (!fs.statSync(path).isDirectory()) return { sources: [fileSource(fs, path)], folder: false };
    const files = listFolder(path, names);
    if (files.length === 0)
      throw new QuantframeError('BAD_INPUT', `The folder ${path} has no data files directly in it.`);
    return { sources: files.map((file) => fileSource(fs, file)), folder: true };
  } catch (error) {
    throw unreadable(path, error);
  }
}
