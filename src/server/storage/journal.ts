import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type FileHandle, open, rename, rm, truncate } from 'node:fs/promises';
import { checkFormat, damaged, FORMAT, syncEntry, writeWhole } from './files.js';
import { HEAD_BYTES, isIntact, lengthAfter, pack, seal, unpack } from './record.js';

/** A journal is not worth shortening until it has grown by this much, and has doubled. */
const LEAST_GROWTH = 2 ** 20;
/** A disk writes at least this many bytes, so aligned, whole or not at all. */
const SECTOR_BYTES = 512;
/** A whole record ends in fewer zeros than this: an Arrow stream has four. */
const LEAST_ZEROS = 8;

/** The first record. One that was never shortened has no positions, since they are the file's own. */
interface Header {
  readonly format: number;
  readonly id: string;
  readonly start?: number;
  readonly shortenedTo?: number;
}

/** One record, with its position. */
export interface JournalRecord {
  readonly position: number;
  readonly content: Uint8Array;
}

/**
 * A file of records. A position counts all bytes ever appended. Shortening drops some records before a position, and
 * moves the others up to it. So a position from before then finds at least the records that came after it.
 */
export class Journal {
  /** Tells this journal's epochs from any other's. */
  id = '';
  /** The position of the next record. */
  size = 0;
  #file!: FileHandle;
  /** The position of the first record, and how far positions are ahead of the file's bytes. */
  #start = 0;
  #shift = 0;
  #shortenedTo = 0;
  #lastWrite: Promise<unknown> = Promise.resolve();

  private constructor(readonly path: string) {}

  /** Opens a journal, or makes an empty one. */
  static async open(path: string): Promise<Journal> {
    if (!existsSync(path)) await writeWhole(path, [seal(pack({ format: FORMAT, id: randomUUID() }))]);
    const journal = new Journal(path);
    await journal.#load();
    return journal;
  }

  /** Whether shortening up to a position is due. */
  isLongAt(end: number): boolean {
    return end - this.#shortenedTo > Math.max(LEAST_GROWTH, this.#shortenedTo - this.#start);
  }

  /** The whole records from a position up to another. They also stop at one that was torn by zeros from `zerosFrom`. */
  async *records(from: number, end: number, zerosFrom = Infinity): AsyncGenerator<JournalRecord> {
    let position = from < this.#shortenedTo ? this.#start : from;
    for (let content: Buffer | undefined; (content = await this.#recordAt(position, end, zerosFrom)); ) {
      yield { position, content };
      position += HEAD_BYTES + content.length;
    }
  }

  /**
   * The records from a position on. The file is known to have reached `least`. Past that, a last record that is cut
   * short was being written during a crash and was never acknowledged, so it is removed. So are the zeros that a power
   * cut leaves when the file's new length reached the disk and its new sectors did not.
   */
  async *recover(from: number, least: number): AsyncGenerator<JournalRecord> {
    let end = from < this.#shortenedTo ? this.#start : from;
    const zerosFrom = await this.#trailingZeros();
    for await (const record of this.records(from, this.size, zerosFrom)) {
      yield record;
      end = record.position + HEAD_BYTES + record.content.length;
    }
    const reached = Math.min(end, this.size, zerosFrom + this.#shift + LEAST_ZEROS);
    if (reached < Math.max(least, this.#shortenedTo)) throw damaged(this.path, 'its end is missing');
    // By path, since Windows refuses to truncate through a handle that was opened to append.
    if (end < this.size) await truncate(this.path, end - this.#shift);
    this.size = end;
  }

  /** Resolves once the records are on the disk. */
  append(contents: readonly Uint8Array[]): Promise<void> {
    const bytes = Buffer.concat(contents.map(seal));
    return this.#serialized(async () => {
      await this.#file.appendFile(bytes);
      await this.#file.datasync();
      this.size += bytes.length;
    });
  }

  /** Drops the records before `end` but the `kept`, given by position with their lengths. A crash leaves all or those. */
  async shorten(end: number, kept: ReadonlyMap<number, number>, signal: AbortSignal): Promise<void> {
    const next = `${this.path}.part`;
    const start = [...kept.values()].reduce((position, length) => position - HEAD_BYTES - length, end);
    const file = await open(next, 'w');
    const copy = async (from: number, to: number): Promise<void> => {
      for await (const { position, content } of this.records(from, to)) {
        signal.throwIfAborted();
        if (position >= end || kept.has(position)) await file.writeFile(seal(content));
      }
      await file.sync();
    };
    try {
      await file.writeFile(seal(pack({ format: FORMAT, id: this.id, start, shortenedTo: end })));
      // Appends go on meanwhile, and wait only while the last of them are copied.
      const { size } = this;
      await copy(0, size);
      await this.#serialized(async () => {
        await copy(size, this.size);
        await file.close();
        await this.#replaceWith(next);
      });
    } finally {
      await file.close();
      await rm(next, { force: true });
    }
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  /** If it cannot be made sure which file a restart would find, the journal stays closed, and appends fail. */
  async #replaceWith(next: string): Promise<void> {
    await this.close();
    await rename(next, this.path).finally(() => syncEntry(this.path).then(() => this.#load()));
  }

  #serialized(work: () => Promise<void>): Promise<void> {
    const done = this.#lastWrite.then(work);
    this.#lastWrite = done.catch(() => {});
    return done;
  }

  async #load(): Promise<void> {
    this.#file = await open(this.path, 'a+');
    try {
      const { size } = await this.#file.stat();
      this.#shift = 0;
      const first = await this.#recordAt(0, size);
      if (!first) throw damaged(this.path, 'its first record is cut short');
      const { format, id, start = HEAD_BYTES + first.length, shortenedTo = start } = unpack<Header>(first);
      checkFormat(this.path, format);
      this.#shift = start - HEAD_BYTES - first.length;
      [this.id, this.size, this.#start, this.#shortenedTo] = [id, size + this.#shift, start, shortenedTo];
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async #read(byte: number, length: number): Promise<Buffer> {
    return (await this.#file.read(Buffer.alloc(length), 0, length, byte)).buffer;
  }

  /** The byte from which the file has only zeros, or Infinity if they are too few to be a sign of anything. */
  async #trailingZeros(): Promise<number> {
    const size = this.size - this.#shift;
    let from = size;
    for (let last = -1; last < 0 && from > 0; ) {
      const block = await this.#read(Math.max(0, from - 2 ** 16), Math.min(from, 2 ** 16));
      last = block.findLastIndex((byte) => byte !== 0);
      from -= block.length - last - 1;
    }
    return size - from < LEAST_ZEROS ? Infinity : from;
  }

  async #recordAt(position: number, end: number, zerosFrom = Infinity): Promise<Buffer | undefined> {
    const byte = position - this.#shift;
    const left = end - position - HEAD_BYTES;
    if (left < 0) return undefined;
    const head = await this.#read(byte, HEAD_BYTES);
    const length = lengthAfter(head) ?? 0;
    if (length > left) return undefined;
    const content = await this.#read(byte + HEAD_BYTES, length);
    if (isIntact(head, content)) return content;
    const lastByte = byte + HEAD_BYTES + length - 1;
    if (zerosFrom <= Math.max(byte, lastByte - (lastByte % SECTOR_BYTES))) return undefined;
    throw damaged(this.path, `the record at byte ${byte} fails its checksum`);
  }
}
