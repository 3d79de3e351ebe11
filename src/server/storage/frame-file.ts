import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import type { Generation } from '../../store/generation.js';
import { restoreGeneration, saveGeneration } from '../../store/saved-generation.js';
import type { Restored } from '../../store/source.js';
import { damaged, writeWhole } from './files.js';
import { HEAD_BYTES, isIntact, lengthAfter, pack, seal, unpack } from './record.js';

type Saved = ReturnType<typeof saveGeneration>;

/** Writes a generation: a record that describes its arrays, and then their bytes. Gives the file's checksum. */
export function writeFrame(path: string, generation: Generation): Promise<number> {
  const { header, buffers } = saveGeneration(generation);
  return writeWhole(path, [seal(pack({ header, lengths: buffers.map(({ length }) => length) })), ...buffers]);
}

/** Reads a file straight into the arrays that the frame will use. None is used unless all of it is as written. */
export async function readFrame(path: string, checksum: number): Promise<Restored> {
  const file = await open(path).catch((error) => {
    throw error.code === 'ENOENT' ? damaged(path, 'it is missing') : error;
  });
  let left = (await file.stat()).size;
  let found = 0;
  const next = async (length: number): Promise<Buffer> => {
    if ((left -= length) < 0) throw damaged(path, 'it is cut short');
    const { buffer } = await file.read(Buffer.allocUnsafeSlow(length));
    found = length > 0 ? crc32(buffer, found) : found;
    return buffer;
  };
  try {
    const head = await next(HEAD_BYTES);
    const content = await next(lengthAfter(head) ?? 0);
    if (!isIntact(head, content)) throw damaged(path, 'its first record fails its checksum');
    const { header, lengths } = unpack<{ header: Saved['header']; lengths: number[] }>(content);
    const buffers: Uint8Array[] = [];
    for (const length of lengths) buffers.push(new Uint8Array((await next(length)).buffer));
    if (left > 0 || found !== checksum) throw damaged(path, 'it fails its checksum');
    return restoreGeneration(header, buffers);
  } finally {
    await file.close();
  }
}
