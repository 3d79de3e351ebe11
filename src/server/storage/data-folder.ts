import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { QuantframeError } from '../../errors/error.js';
import type { Restored } from '../../store/source.js';
import type { LogState, Version } from '../state/versions.js';
import { checkFormat, damaged, FORMAT, syncEntry, writeWhole } from './files.js';
import { readFrame, writeFrame } from './frame-file.js';
import { Journal } from './journal.js';
import { lockFolder } from './lock.js';
import { HEAD_BYTES, isIntact, pack, seal, unpack } from './record.js';

const FRAME_FILE = /^[0-9a-f-]{36}\.frame(\.part)?$/;

/** Digests of what a dataset was first loaded from. Saved rows stand for that source alone. */
export interface Fingerprint {
  /** Of its settings, and the names, sizes and times of its files. */
  readonly source: string;
  /** Of its files' bytes. A checkpoint of version 0.1.0 has none. */
  readonly content?: string;
}

/** One dataset in a checkpoint. */
export interface SavedFrame extends Fingerprint {
  readonly name: string;
  /** The first entry of the log that it lacks. */
  readonly position: number;
  readonly file: string;
  readonly checksum: number;
}

/** A file, with the epoch and the topic's id of the generation that is in it. */
type FrameFile = Pick<SavedFrame, 'file' | 'checksum'> & Pick<Restored, 'epoch' | 'topicId'>;

/** The file that makes a set of frame files a checkpoint. Replacing it is the one atomic step. */
export interface CheckpointManifest extends LogState {
  readonly format: number;
  readonly log: { readonly id: string; readonly topic?: string };
  readonly frames: readonly SavedFrame[];
}

async function readCheckpoint(path: string): Promise<CheckpointManifest | undefined> {
  if (!existsSync(path)) return undefined;
  const bytes = await readFile(path);
  if (!isIntact(bytes, bytes.subarray(HEAD_BYTES))) throw damaged(path, 'it fails its checksum');
  const checkpoint = unpack<CheckpointManifest>(bytes.subarray(HEAD_BYTES));
  checkFormat(path, checkpoint.format);
  return checkpoint;
}

/** A server's journal and its newest checkpoint. */
export class DataFolder {
  checkpoint: CheckpointManifest | undefined;
  /** For each dataset that checkpoints cover, its source. */
  readonly sources = new Map<string, Fingerprint>();
  /** Each dataset's newest file. */
  readonly #files = new Map<string, FrameFile>();
  #journal: Journal | undefined;

  private constructor(
    readonly path: string,
    readonly unlock: () => void,
  ) {}

  /** Opens a folder for this process alone, and makes it if need be. */
  static async open(path: string): Promise<DataFolder> {
    if (await mkdir(path, { recursive: true, mode: 0o700 })) await syncEntry(path);
    const folder = new DataFolder(path, await lockFolder(path));
    folder.checkpoint = await readCheckpoint(join(path, 'checkpoint')).catch((error) => {
      folder.unlock();
      throw error;
    });
    return folder;
  }

  /** The log of a server that is on its own. */
  async openJournal(): Promise<Journal> {
    const path = join(this.path, 'journal');
    if (this.checkpoint?.log.topic !== undefined) this.checkLog({ id: '' });
    if (this.checkpoint && !existsSync(path)) throw damaged(path, 'it is missing');
    this.#journal = await Journal.open(path);
    if (this.checkpoint && this.checkpoint.log.id !== this.#journal.id)
      throw damaged(path, 'it is from another folder');
    return this.#journal;
  }

  /** Refuses to go on with another log than the one that has this folder's writes. */
  checkLog({ id, topic }: CheckpointManifest['log']): void {
    const old = this.checkpoint?.log ?? (existsSync(join(this.path, 'journal')) ? { id: '' } : undefined);
    if (!old || old.id === id) return;
    const same = old.topic === topic ? 'an earlier topic of the name' : 'the topic';
    const log = old.topic === undefined ? 'its own journal' : `${same} ${old.topic}`;
    const remedy = old.topic === topic ? 'Use' : `Set replicate to ${JSON.stringify(old.topic ?? false)}, or use`;
    throw new QuantframeError('OTHER_LOG', `${this.path} goes with ${log}. ${remedy} a new data folder.`);
  }

  /** Reads a dataset's rows. */
  async restore(saved: SavedFrame): Promise<Restored> {
    const restored = await readFrame(join(this.path, saved.file), saved.checksum);
    this.#files.set(saved.name, { ...saved, epoch: restored.epoch, topicId: restored.topicId });
    return restored;
  }

  /** Writes a checkpoint. A frame that has not changed keeps its file, and so does one that is not served now. */
  async save({ logState, snapshot }: Version, log: CheckpointManifest['log']): Promise<void> {
    const generations = Array.from(
      this.sources,
      ([name, source]) => [name, source, snapshot.generation(name)] as const,
    );
    const frames = (this.checkpoint?.frames ?? []).filter(({ name }) => !this.sources.has(name));
    for (const [name, source, generation] of generations) {
      if (!generation) continue;
      const { epoch, topicId } = generation;
      const written = this.#files.get(name);
      if (written?.epoch !== epoch || written.topicId !== topicId) {
        const file = `${randomUUID()}.frame`;
        const checksum = await writeFrame(join(this.path, file), generation);
        this.#files.set(name, { file, checksum, epoch, topicId });
      }
      const { file, checksum } = this.#files.get(name) as FrameFile;
      frames.push({ name, ...source, position: logState.position, file, checksum });
    }
    const checkpoint = { format: FORMAT, log, ...logState, frames };
    await writeWhole(join(this.path, 'checkpoint'), [seal(pack(checkpoint))]);
    this.checkpoint = checkpoint;
  }

  /** Removes the frame files that the checkpoint does not name. */
  async sweep(files = FRAME_FILE): Promise<void> {
    const used = new Set(this.checkpoint?.frames.map(({ file }) => file));
    for (const file of await readdir(this.path))
      if (FRAME_FILE.test(file) && files.test(file) && !used.has(file)) await rm(join(this.path, file));
  }

  async close(): Promise<void> {
    await this.#journal?.close();
    this.unlock();
  }
}
