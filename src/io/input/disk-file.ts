import { QuantframeError } from '../../errors/error.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
};

/** A regular file as it was when it was opened. It is plain data, so that a worker can read the file too. */
export interface DiskFile {
  /** As the user gave it. */
  readonly name: string;
  readonly absolutePath: string;
  readonly size: number;
  readonly modified: number;
}

/** The error for a path that the system would not read. */
export function unreadable(path: string, cause: unknown): Error {
  if (cause instanceof QuantframeError) return cause;
  const { code = '', message } = cause as { code?: string; message: string };
  return new QuantframeError('UNREADABLE_FILE', `Cannot read ${path}: ${REASONS[code] ?? message}.`, { cause });
}

/** Fills `bytes` from a position in a file. No descriptor is held between reads, so there is never one to close. */
export function readRange(file: DiskFile, start: number, bytes: Uint8Array): Uint8Array {
  const fs = process.getBuiltinModule('node:fs');
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file.absolutePath, 'r');
    for (let done = 0, count = 1; done < bytes.length && count > 0; done += count) {
      count = fs.readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), start + done);
    }
    const now = fs.fstatSync(descriptor);
    if (now.size === file.size && now.mtimeMs === file.modified) return bytes;
    throw new QuantframeError('FILE_CHANGED', `${file.name} has changed since it was opened. Read it again.`);
  } catch (error) {
    throw unreadable(file.name, error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
