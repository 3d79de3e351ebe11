import type { Logger } from '../log.js';
import type { Versions } from '../state/versions.js';
import type { WriteAheadLog } from '../state/write-ahead-log.js';
import type { DataFolder } from './data-folder.js';

/** Writes a checkpoint at intervals, if there is a new epoch. A failure loses nothing, since the log has it all. */
export class Checkpoints {
  readonly #timer: NodeJS.Timeout;
  readonly #closed = new AbortController();
  #saving: Promise<void> | undefined;

  constructor(
    readonly folder: DataFolder,
    readonly versions: Versions,
    readonly wal: WriteAheadLog,
    readonly log: Logger,
    seconds: number,
  ) {
    this.#timer = setInterval(() => this.save(), seconds * 1000).unref();
  }

  get epoch(): number | undefined {
    return this.folder.checkpoint?.epoch;
  }

  save(): Promise<void> {
    return (this.#saving ??= this.#save()
      .then(() => this.#shorten())
      .finally(() => (this.#saving = undefined)));
  }

  /** Saves one last time. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#closed.abort();
    await this.#saving;
    await this.save();
  }

  async #shorten(): Promise<void> {
    const { checkpoint } = this.folder;
    const { signal } = this.#closed;
    if (!checkpoint || signal.aborted) return;
    await this.wal
      .shorten?.(checkpoint.position, signal)
      .catch((error) => signal.aborted || this.log('journal', { error }));
  }

  async #save(): Promise<void> {
    const { folder, wal, log } = this;
    await wal.advance();
    const version = this.versions.current.hold();
    const began = performance.now();
    try {
      if (version.epoch === this.epoch) return;
      await folder.save(version, { id: wal.id, topic: wal.topic });
      await folder.sweep();
      log('checkpoint', { epoch: version.epoch, ms: Math.round(performance.now() - began) });
    } catch (error) {
      log('checkpoint', { epoch: version.epoch, error });
      // After a failure either checkpoint may be the one on the disk, so only unfinished files can go.
      await folder.sweep(/\.part$/).catch(() => {});
    } finally {
      version.release();
    }
  }
}
