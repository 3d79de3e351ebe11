import type { Engine } from '../../api/engine/engine.js';
import type { Snapshot } from '../../api/engine/snapshot.js';
import type { Limits } from '../limits.js';
import type { JsonSchema } from '../schema.js';

/** What a processor works with. */
export interface ProcessorContext {
  /** The server's frames. One that is bound here is there for every later request, until the server stops. */
  readonly frames: Engine['frames'];
  readonly functions: Engine['functions'];
  /** One state of all frames for the whole request. Its queries heed `signal` and the limits. */
  readonly snapshot: Pick<Engine, 'latest' | 'history' | 'byTime'> &
    Pick<Snapshot, 'frame' | 'transform'> & { readonly epoch: number };
  /** Aborted when the client leaves or the time is up. */
  readonly signal: AbortSignal;
  readonly limits: Limits;
}

/** Answers one kind of request, at `POST /processors/NAME`. */
export interface Processor<Request = unknown> {
  readonly description?: string;
  /** A JSON Schema. A request that fails it never reaches `run`. */
  readonly request: JsonSchema;
  /** Says that the result follows from the request and the snapshot alone, so that equal requests may share it. */
  readonly pure?: boolean;
  /** Keeps it for callers with the write token. */
  readonly writes?: boolean;
  /** Whether a request is slow, and belongs in the heavy queue. One that makes a large query moves there anyway. */
  isHeavy?(request: Request): boolean;
  /** Gives a Table or a DataFrame, which is sent as `rows`, or any JSON value, which is sent as `result`. */
  run(request: Request, context: ProcessorContext): unknown;
}
