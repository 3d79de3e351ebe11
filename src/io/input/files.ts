import { QuantframeError } from '../../errors/error.js';
import { readRange, unreadable } from './disk-file.js';
import { listFolder } from './folders.js';
import type { ByteSource, SeekableSource } from './source.js';

const CHUNK_BYTES = 1 << 18;

// Looked up at run time, so that a bundler for the browser has nothing to resolve.
const fileSystem = () => globalThis.process?.getBuiltinModule?.('node:fs');
type FileSystem = ReturnType<typeof fileSystem>;

async function* streamOf(fs: FileSystem, path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* fs.createReadStream(path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw unreadable(path, error);
  }
}

function fileSource(fs: FileSystem, path: string): ByteSource | SeekableSource {
  const stats = fs.statSync(path);
  if (!stats.isFile()) return { name: path, chunks: () => streamOf(fs, path) };
  const { size, mtimeMs } = stats;
  const absolutePath = process.getBuiltinModule('node:path').resolve(path);
  const file = { name: path, absolutePath, size, modified: mtimeMs };
  const read = async (start: number, end: number): Promise<Uint8Array> =>
    readRange(file, start, new Uint8Array(Math.max(0, Math.min(end, size) - start)));
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < size; start += CHUNK_BYTES) yield await read(start, start + CHUNK_BYTES);
  }
  return {
    name: path,
    size,
    modified: mtimeMs,
    changed: stats.ctimeMs,
    file,
    read,
    chunks,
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
