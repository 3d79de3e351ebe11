import { crc32 } from 'node:zlib';

/** The length of the content, its checksum, and a checksum of those two: little-endian, 32 bits each. */
export const HEAD_BYTES = 12;

/** A line of JSON, and then any bytes. */
export function pack(fields: object, body: Uint8Array = new Uint8Array()): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(fields)}\n`), body]);
}

/** The fields that were packed, with the bytes as `body`. */
export function unpack<T>(content: Uint8Array): T & { body: Uint8Array } {
  const end = content.indexOf(10);
  return { ...JSON.parse(new TextDecoder().decode(content.subarray(0, end))), body: content.subarray(end + 1) };
}

/** Content with a head before it. The head's own checksum tells a damaged length from a record that was cut short. */
export function seal(content: Uint8Array): Buffer {
  const head = Buffer.alloc(HEAD_BYTES);
  head.writeUInt32LE(content.length, 0);
  head.writeUInt32LE(crc32(content), 4);
  head.writeUInt32LE(crc32(head.subarray(0, 8)), 8);
  return Buffer.concat([head, content]);
}

/** The length of the content after a head, unless the head is damaged. */
export function lengthAfter(head: Buffer): number | undefined {
  const whole = head.length >= HEAD_BYTES && crc32(head.subarray(0, 8)) === head.readUInt32LE(8);
  return whole ? head.readUInt32LE(0) : undefined;
}

/** Whether content is what its head says. */
export function isIntact(head: Buffer, content: Uint8Array): boolean {
  return lengthAfter(head) === content.length && crc32(content) === head.readUInt32LE(4);
}
