import type { Engine } from '../../api/engine/engine.js';
import { decodeChange } from '../../connectors/decode-change.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import type { ManagedFrame } from '../../store/managed-frame.js';

/** A function that a client binds. */
export interface FunctionWrite {
  readonly kind: 'function';
  readonly definition: string;
  readonly description?: string;
  readonly replace?: boolean;
}

/** What a client changes. Rows are kept as they were sent. */
export type Write = FunctionWrite | { readonly kind: 'rows'; readonly frame: string; readonly body: Uint8Array };

/** Applies writes, and knows how much of the log each part of the state began with. */
export class ServerState {
  functions: readonly FunctionWrite[] = [];
  /** The frames that the server has bound. */
  readonly datasets: string[] = [];
  /** For each frame that takes writes, the position of the first entry that it lacks. */
  readonly #frames = new Map<string, number>();
  #functionsFrom = 0;

  constructor(readonly engine: Engine) {}

  /** Where replay must begin. */
  get start(): number {
    return Math.min(this.#functionsFrom, ...this.#frames.values());
  }

  /** Lets a frame take writes, from a position on. */
  admit(frame: string, position: number): void {
    this.#frames.set(frame, position);
  }

  /** Binds the functions of a checkpoint. */
  async restore(functions: readonly FunctionWrite[], position: number): Promise<void> {
    for (const write of functions) await this.apply({ ...write, replace: true });
    this.#functionsFrom = position;
  }

  /** Whether an entry is still to be applied. One for a frame that is not here stays in the log until it is. */
  lacks(write: Write, position: number): boolean {
    return position >= (write.kind === 'function' ? this.#functionsFrom : (this.#frames.get(write.frame) ?? Infinity));
  }

  /** Refuses a frame whose rows the log does not own. */
  checkWritable(name: string): void {
    if (this.#frames.has(this.#frameOf(name).name)) return;
    const problem = `The rows of ${name} come from a store, a topic or a processor, which would undo a write.`;
    throw new QuantframeError('NOT_WRITABLE', `${problem} Change them there.`);
  }

  /** Applies a write whole, or throws and changes nothing. */
  async apply(write: Write): Promise<void> {
    if (write.kind === 'rows') {
      const change = await decodeChange(write.body);
      await this.#frameOf(write.frame).apply(change);
      return;
    }
    const { kind, definition, description, replace } = write;
    this.engine.functions.bind(definition, { description, replace });
    this.functions = [...this.functions, { kind, definition, description }];
  }

  #frameOf(name: string): ManagedFrame {
    const frame = this.engine.frames.lookup(name);
    if (frame) return frame;
    const names = this.engine.frames.list().map((other) => other.name);
    throw new QuantframeError('UNKNOWN_FRAME', `There is no frame ${name}. ${suggest(name, names)}`);
  }
}
