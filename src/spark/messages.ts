// A message is its length in 8 bytes, and then its content.

/** The messages on standard input, each in an array of its own. */
export async function* receive(): AsyncGenerator<Uint8Array, undefined> {
  const length = new BigUint64Array(1);
  const header = new Uint8Array(length.buffer);
  let [part, filled] = [header, 0];
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; ) {
      const count = chunk.copy(part, filled, at);
      at += count;
      if ((filled += count) < part.length) continue;
      if (part !== header) yield part;
      [part, filled] = [part === header ? new Uint8Array(Number(length[0])) : header, 0];
    }
  }
}

/** Writes a message to standard output. The adapter reads it before it sends another, so none pile up. */
export function send(pieces: readonly Uint8Array[]): void {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  process.stdout.cork();
  for (const piece of [new Uint8Array(BigUint64Array.of(BigInt(length)).buffer), ...pieces])
    process.stdout.write(piece);
  process.stdout.uncork();
}
