import { compressionsAlgorithms } from '@platformatic/kafka';
import { ZstdDecoder } from '@tootallnate/zstd-wasm';
import { zstdBinary } from '../../generated/zstd-binary.js';
import { fromBase64 } from '../../wasm/base64.js';

const { none, snappy, zstd } = compressionsAlgorithms;
const plainSnappy = snappy.decompressSync;

/** snappy-java writes a magic word and two version numbers, and then blocks, each after its length. */
const JAVA_MAGIC = '\x82SNAPPY\0';
const JAVA_HEADER_BYTES = 16;

function unsnappy(data: Buffer): Buffer {
  if (data.toString('latin1', 0, JAVA_MAGIC.length) !== JAVA_MAGIC) return plainSnappy(data);
  const blocks: Buffer[] = [];
  for (let at = JAVA_HEADER_BYTES; at < data.length; ) {
    const end = at + 4 + data.readUInt32BE(at);
    blocks.push(plainSnappy(data.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}

/** Adds what the client cannot read: Snappy as Kafka's own producer frames it, and Zstandard before Node 22.15. */
export async function completeCodecs(): Promise<void> {
  const plain = none.decompressSync;
  Object.assign(snappy, { decompressSync: (data: Buffer) => unsnappy(plain(data)) });
  if (zstd.available) return;
  // A decoder that has met damage is of no more use, so each reader that starts, or starts again, brings a new one.
  const decoder = await ZstdDecoder.create(fromBase64(zstdBinary));
  Object.assign(zstd, { decompressSync: (data: Buffer) => Buffer.from(decoder.decode(plain(data))) });
}
