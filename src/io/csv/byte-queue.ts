/** The front of a stream of bytes, which can be looked at before it is taken. */
export class ByteQueue {
  /** Whether the stream has ended, so that `bytes` is all that is left. */
  hasEnded = false;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #buffer = new Uint8Array(0);
  #start = 0;
  #end = 0;

  constructor(chunks: AsyncIterator<Uint8Array>) {
    this.#chunks = chunks;
  }

  /** What has been read and not dropped. The view is valid until the next `fill`. */
  get bytes(): Uint8Array {
    return this.#buffer.subarray(this.#start, this.#end);
  }

  /** Reads until there are more than `length` bytes, or the stream ends. */
  async fill(length: number): Promise<Uint8Array> {
    while (this.#end - this.#start <= length && !this.hasEnded) {
      const { done, value } = await this.#chunks.next();
      if (done) this.hasEnded = true;
      else this.#append(value);
    }
    return this.bytes;
  }

  /** Forgets the first bytes. */
  drop(length: number): void {
    this.#start = Math.min(this.#start + length, this.#end);
  }

  /** Takes all that is left, or only lines `first` to `last` of it, counted from 1. */
  async *lines(newline: number, first: number, last: number): AsyncGenerator<Uint8Array> {
    for (let line = 1; line <= last && (await this.fill(0)).length > 0; ) {
      const { bytes } = this;
      const isWanted = line >= first;
      const stop = isWanted ? last + 1 : first;
      let end = 0;
      while (line < stop && end < bytes.length) {
        const found = stop === Infinity ? -1 : bytes.indexOf(newline, end);
        end = found < 0 ? bytes.length : found + 1;
        if (found >= 0) line++;
      }
      if (isWanted) yield bytes.subarray(0, end);
      this.drop(end);
    }
  }

  #append(chunk: Uint8Array): void {
    const { bytes } = this;
    if (this.#end + chunk.length > this.#buffer.length) {
      const needed = bytes.length + chunk.length;
      if (needed > this.#buffer.length) this.#buffer = new Uint8Array(2 * needed);
      this.#buffer.set(bytes);
      this.#start = 0;
      this.#end = bytes.length;
    }
    this.#buffer.set(chunk, this.#end);
    this.#end += chunk.length;
  }
}
