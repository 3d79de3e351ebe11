import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { checkFormat, damaged, FORMAT, writeWhole } from './files.js';
import { HEAD_BYTES, isIntact, lengthAfter, pack, seal, unpack } from './record.js';

/** A file of records that only grows. The first names the format and the log. */
export class Journal {
  /** Tells this journal's epochs from any other's. */
  id = '';
  /** The bytes in the file, and so the position of the next record. */
  size = 0;
  #start = 0;

  private constructor(
    readonly path: string,
    readonly file: FileHandle,
  ) {}

  /** Opens a journal, or makes an empty one. */
  static async open(path: string): Promise<Journal> {
    if (!existsSync(path)) await writeWhole(path, [seal(pack({ format: FORMAT, id: randomUUID() }))]);
    const journal = new Journal(path, await open(path, 'a+'));
    try {
      journal.size = (await journal.file.stat()).size;
      const first = await journal.#recordAt(0);
      if (!first) throw damaged(path, 'its first record is cut short');
      const { format, id } = unpack<{ format: number; id: string }>(first);
      checkFormat(path, format);
      journal.id = id;
      journal.#start = HEAD_BYTES + first.length;
      return journal;
    } catch (error) {
      await journal.close();
      throw error;
    }
  }

  /**
   * The records from a position on. The file is known to have reached `least`. Past that, a last record that is cut
   * short was being written during a crash and was never acknowledged, so it is removed.
   */
  async *read(from: number, least: number): AsyncGenerator<{ position: number; content: Uint8Array }> {
    let position = Math.max(from, this.#start);
    for (let content: Buffer | undefined; (content = await this.#recordAt(position)); ) {
      yield { position, content };
      position += HEAD_BYTES + content.length;
    }
    if (Math.min(position, this.size) < least) throw damaged(this.path, `it had ${least} bytes, and now has fewer`);
    await this.file.truncate(position);
    this.size = position;
  }

  /** Resolves once the records are on the disk. */
  async append(contents: readonly Uint8Array[]): Promise<void> {
    const bytes = Buffer.concat(contents.map(seal));
    await this.file.appendFile(bytes);
    await this.file.datasync();
    this.size += bytes.length;
  }

  close(): Promise<void> {
    return this.file.close();
  }

  async #bytesAt(position: number, length: number): Promise<Buffer> {
    return (await this.file.read(Buffer.alloc(length), 0, length, position)).buffer;
  }

  async #recordAt(position: number): Promise<Buffer | undefined> {
    const left = this.size - position - HEAD_BYTES;
    if (left < 0) return undefined;
    const head = await this.#bytesAt(position, HEAD_BYTES);
    const length = lengthAfter(head);
    if (length !== undefined && length > left) return undefined;
    const content = await this.#bytesAt(position + HEAD_BYTES, length ?? 0);
    if (isIntact(head, content)) return content;
    throw damaged(this.path, `the record at byte ${position} fails its checksum`);
  }
}
