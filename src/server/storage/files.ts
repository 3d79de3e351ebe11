import { open, rename } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { QuantframeError } from '../../errors/error.js';

/** The version of everything in a data folder. */
export const FORMAT = 1;

const RESTORE =
  'It has the only copy of the acknowledged writes, so do not delete it. Restore the folder from a backup.';
const REBUILD =
  'Delete only the file checkpoint in that folder. The server then rebuilds its frames from their sources and the ' +
  'log, which has every write. A dataset whose topic has dropped old messages needs a backup of the folder instead.';

/** The refusal to use a file that is not as it was written. All files but the journal can be made again. */
export function damaged(path: string, problem: string): QuantframeError {
  const remedy = basename(path) === 'journal' ? RESTORE : REBUILD;
  return new QuantframeError('DAMAGED_FILE', `${path} is damaged: ${problem}. ${remedy}`);
}

/** Refuses a file from a later version. */
export function checkFormat(path: string, format: unknown): void {
  if (format === FORMAT) return;
  throw new QuantframeError('UNKNOWN_FORMAT', `${path} is in format ${format}. This version reads format ${FORMAT}.`);
}

/** Makes a change to the entry of a file or folder survive a power cut. Windows needs no such step and has none. */
export async function syncEntry(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

/** Writes a file that is, after any crash, either whole or as it was before. Gives its checksum. */
export async function writeWhole(
  path: string,
  pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<number> {
  const file = await open(`${path}.part`, 'w');
  let checksum = 0;
  try {
    for await (const piece of pieces) {
      // zlib takes an empty array without memory behind it as a request to start afresh.
      if (piece.length > 0) checksum = crc32(piece, checksum);
      await file.writeFile(piece);
    }
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(`${path}.part`, path);
  await syncEntry(path);
  return checksum;
}
