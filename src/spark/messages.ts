import { readSync, writeSync } from 'node:fs';

// A message is its length in 8 bytes and then its content. The adapter waits for each answer, so nothing is gained
// by streams, and a blocking read goes straight into the array that the columns will be views of.

function read(length: number): Uint8Array | undefined {
  const bytes = new Uint8Array(length);
  for (let done = 0, count = 0; done < length; done += count) {
    if ((count = readSync(0, bytes, done, Math.min(length - done, 2 ** 30), null)) === 0) return undefined;
  }
  return bytes;
}

/** The next message on standard input, unless that has ended. */
export function receive(): Uint8Array | undefined {
  const header = read(8);
  return header && read(Number(new BigUint64Array(header.buffer)[0]));
}

/** Writes a message to standard output. */
export function send(content: Uint8Array): void {
  const header = new Uint8Array(BigUint64Array.of(BigInt(content.length)).buffer);
  for (const bytes of [header, content]) {
    for (let done = 0; done < bytes.length; ) done += writeSync(1, bytes, done, Math.min(bytes.length - done, 2 ** 30));
  }
}
