import type { Engine } from '../../api/engine/engine.js';
import { decodeChange } from '../../connectors/decode-change.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import type { ManagedFrame } from '../../store/managed-frame.js';
import type { Logger } from '../log.js';
import { type FunctionWrite, PostedFunctions } from './posted-functions.js';

/** What a client changes. Rows are kept as they were sent. */
export type Write = FunctionWrite | { readonly kind: 'rows'; readonly frame: string; readonly body: Uint8Array };

/** What a checkpoint keeps of the log, besides the rows. */
export interface LogSummary {
  /** The functions that clients have posted. */
  readonly functions: readonly FunctionWrite[];
  /** The frames that the log has rows for. A checkpoint of version 0.1.0 does not say. */
  readonly written?: readonly string[];
}

/** Applies writes to the engine, and knows from which position each frame, and the functions, need the log replayed. */
export class ServerState {
  readonly functions: PostedFunctions;
  /** The frames that the server has bound. */
  readonly datasets: string[] = [];
  /** For each frame that takes writes, the position of the first entry that it lacks. */
  readonly #frames = new Map<string, number>();
  #functionsFrom = 0;
  #written = new Set<string>();
  #writtenFrom = 0;

  constructor(
    readonly engine: Engine,
    log: Logger,
  ) {
    this.functions = new PostedFunctions(engine.functions, log);
  }

  /** Where replay must begin. */
  get start(): number {
    return Math.min(this.#functionsFrom, this.#writtenFrom, ...this.#frames.values());
  }

  get summary(): LogSummary {
    return { functions: this.functions.writes, written: [...this.#written] };
  }

  /** Lets a frame take writes, from a position on. */
  admit(frame: string, position: number): void {
    this.#frames.set(frame, position);
  }

  /** Takes up what a checkpoint kept of the log before a position. */
  async restore({ functions, written }: LogSummary, position: number): Promise<void> {
    for (const write of functions) await this.replay(write);
    this.#functionsFrom = position;
    this.#written = new Set(written);
    if (written) this.#writtenFrom = position;
  }

  /** Notes an entry of the log, and tells whether to apply it. Rows for an absent frame stay there until it is back. */
  accepts(write: Write, position: number): boolean {
    if (write.kind === 'function') return position >= this.#functionsFrom;
    this.#written.add(write.frame);
    return position >= (this.#frames.get(write.frame) ?? Infinity);
  }

  /** Refuses to serve a frame without the writes that were acknowledged for it. */
  checkWritesShown(): void {
    const name = [...this.#written].find((frame) => this.engine.frames.lookup(frame) && !this.#frames.has(frame));
    if (name === undefined) return;
    const problem = `datasets.${name} has acknowledged writes, which a store, stream, refresh or subset would hide.`;
    const remedy = 'Take that setting out, or give the dataset a new name. The writes stay stored under the old one.';
    throw new QuantframeError('HIDDEN_WRITES', `${problem} ${remedy}`);
  }

  /** Refuses a frame whose rows the log does not own. */
  checkWritable(name: string): void {
    if (this.#frames.has(this.#frameOf(name).name)) return;
    const problem = `The rows of ${name} come from a store, a topic or a processor, which would undo a write.`;
    throw new QuantframeError('NOT_WRITABLE', `${problem} Change them there.`);
  }

  /** Applies a write whole, or throws and changes nothing. */
  async apply(write: Write): Promise<void> {
    if (write.kind === 'function') return this.functions.bind(write);
    const change = await decodeChange(write.body);
    await this.#frameOf(write.frame).apply(change);
    this.#written.add(write.frame);
  }

  /** Applies a write that was acknowledged before a restart. If it fails, the configuration has changed under it. */
  async replay(write: Write): Promise<void> {
    await this.apply(write.kind === 'function' ? { ...write, replace: true } : write).catch((cause) => {
      const [what, remedy] =
        write.kind === 'function'
          ? [`The posted function ${write.definition}`, 'Put what it calls back under functions, as it was.']
          : [`A write to ${write.frame}`, 'Give the dataset its old columns and types back, or give it a new name.'];
      // The cause's own suggestion is about a misspelling, which this is not.
      const problem = `${what} no longer fits the configuration: ${cause.message.split(/ Did you mean|\n/)[0]}`;
      const warning = 'Do not delete the data folder or its journal: they have the only copy.';
      throw new QuantframeError('REPLAY_FAILED', `${problem} ${remedy} ${warning}`, { cause });
    });
  }

  #frameOf(name: string): ManagedFrame {
    const frame = this.engine.frames.lookup(name);
    if (frame) return frame;
    const names = this.engine.frames.list().map((other) => other.name);
    throw new QuantframeError('UNKNOWN_FRAME', `There is no frame ${name}. ${suggest(name, names)}`);
  }
}
