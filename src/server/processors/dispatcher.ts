import type { Engine } from '../../api/engine/engine.js';
import type { Cost, RunOptions } from '../../runtime/runner.js';
import { StoreMoved } from '../../store/external/moved.js';
import { type Answer, encode, type LongAnswer } from '../http/answer.js';
import { AnswerCache } from '../http/answer-cache.js';
import { type HttpExchange, parseBody } from '../http/exchange.js';
import { RequestQueue } from '../http/request-queue.js';
import type { Limits } from '../limits.js';
import type { Version, Versions } from '../state/versions.js';
import type { WriteAheadLog } from '../state/write-ahead-log.js';
import { Admission, type ReadQueues } from './admission.js';
import type { Processor, ProcessorContext } from './processor.js';

/** A processor, with the check of its requests. */
export interface Registered {
  readonly name: string;
  readonly processor: Processor;
  check(request: unknown): unknown;
}

function contextOf({ frames, functions }: Engine, version: Version, admission: Admission): ProcessorContext {
  const { signal, limits } = admission.exchange;
  const bounded = <O extends RunOptions>(options?: O) => ({
    ...options,
    signal: options?.signal ? AbortSignal.any([signal, options.signal]) : signal,
    beforeRun: (cost: Cost) => admission.admit(cost),
  });
  const snapshot: ProcessorContext['snapshot'] = {
    epoch: version.epoch,
    latest: (formulas, options) => version.snapshot.latest(formulas, bounded(options)),
    history: (formulas, options) => version.snapshot.history(formulas, bounded(options)),
  };
  return { frames, functions, snapshot, signal, limits };
}

/** Runs processors in their turn, and shares the answers of pure ones. */
export class Dispatcher {
  readonly cache: AnswerCache;
  readonly queues: ReadQueues;

  constructor(
    readonly versions: Versions,
    readonly wal: WriteAheadLog,
    limits: Limits,
  ) {
    this.cache = new AnswerCache(limits.cacheBytes);
    const queueOf = (width: number): RequestQueue => new RequestQueue(width, limits);
    this.queues = {
      light: queueOf(limits.running),
      heavy: queueOf(limits.runningHeavy),
      sending: queueOf(limits.sending),
    };
    versions.on('version', () => this.cache.clear());
  }

  /** Answers a request from a given version, or else from the newest when its turn comes. */
  async answer({ name, processor, check }: Registered, exchange: HttpExchange, pinned?: Version): Promise<void> {
    const { cache, versions } = this;
    const body = await exchange.body();
    const keyAt = (epoch: number): string => `${epoch} ${exchange.wantsArrow} ${name} ${body.toString('latin1')}`;
    const key = keyAt((pinned ?? versions.current).epoch);
    const known = cache.get(key) ?? (cache.coming.has(key) && (await exchange.within(cache.coming.get(key))));
    if (known) {
      cache.hits++;
      return exchange.at(known.epoch).send(known.bytes, known.type);
    }
    const request = check(parseBody(body));
    const share = processor.pure ? cache.promise(key, keyAt) : undefined;
    const admission = new Admission(this.queues, exchange);
    try {
      await admission.begin(processor.isHeavy?.(request) === true);
      const answer = await this.#compute(processor, request, admission, pinned);
      share?.('bytes' in answer ? answer : undefined);
      exchange.at(answer.epoch);
      await ('bytes' in answer ? exchange.send(answer.bytes, answer.type) : this.#stream(answer, admission));
    } finally {
      share?.();
      admission.end();
    }
  }

  async #compute(
    processor: Processor,
    request: unknown,
    admission: Admission,
    pinned: Version | undefined,
    retried = false,
  ): Promise<Answer | LongAnswer> {
    const { exchange } = admission;
    const version = (pinned ?? this.versions.current).hold();
    exchange.began = !processor.pure;
    try {
      const result = await exchange.within(processor.run(request, contextOf(this.versions.engine, version, admission)));
      return await encode(result, version.epoch, exchange.wantsArrow, exchange.limits);
    } catch (error) {
      if (!(error instanceof StoreMoved) || pinned) throw error;
      await exchange.within(this.versions.engine.frames.lookup(error.frame)?.refresh());
      await this.wal.advance();
      if (retried || !processor.pure) throw error;
      return await this.#compute(processor, request, admission, pinned, true);
    } finally {
      version.release();
    }
  }

  /** A result always has a place in some queue, which bounds the memory that slow readers can hold. */
  #stream({ type, pieces }: LongAnswer, admission: Admission): Promise<void> {
    const { exchange } = admission;
    return this.queues.sending.run(exchange.signal, async () => {
      admission.end();
      exchange.response.setHeader('Content-Type', type);
      for await (const piece of pieces) await exchange.write(piece);
      exchange.response.end();
    });
  }
}
