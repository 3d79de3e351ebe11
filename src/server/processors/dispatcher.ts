import { DataFrame } from '../../api/frame/data-frame.js';
import { StoreMoved } from '../../store/external/moved.js';
import { type Answer, cellsOf, encode, type LongAnswer } from '../http/answer.js';
import { AnswerCache } from '../http/answer-cache.js';
import { type HttpExchange, parseBody } from '../http/exchange.js';
import type { Version } from '../state/versions.js';
import { Admission, type ReadContext } from './admission.js';
import type { Processor, ProcessorContext } from './processor.js';

/** A processor, with the check of its requests. */
export interface Registered {
  readonly name: string;
  readonly processor: Processor;
  check(request: unknown): unknown;
}

/** An answer of up to this many cells holds about 8 MB while its reader takes it. */
const SMALL_ANSWER_CELLS = 2 ** 20;

function contextOf(version: Version, admission: Admission): ProcessorContext {
  const { versions, limits } = admission.context;
  const { frames, functions } = versions.engine;
  const snapshot: ProcessorContext['snapshot'] = {
    epoch: version.epoch,
    latest: (formulas, options) => version.snapshot.latest(formulas, admission.bound(options)),
    history: (formulas, options) => version.snapshot.history(formulas, admission.bound(options)),
    byTime: (formulas, options) => version.snapshot.byTime(formulas, admission.bound(options)),
    frame: (name) => version.snapshot.frame(name),
    transform: (formula) => version.snapshot.transform(formula),
  };
  return { frames, functions, snapshot, signal: admission.signal, limits };
}

/** Runs processors in their turn, and shares the answers of pure ones. */
export class Dispatcher {
  readonly cache: AnswerCache;

  constructor(readonly context: ReadContext) {
    this.cache = new AnswerCache(context.limits.cacheBytes);
    context.versions.on('version', () => this.cache.clear());
  }

  /** Answers a request from a given version, or else from the newest when its turn comes. */
  async answer({ name, processor, check }: Registered, exchange: HttpExchange, pinned?: Version): Promise<void> {
    const { cache, context } = this;
    const body = await exchange.body();
    const keyAt = (epoch: number): string => `${epoch} ${exchange.wantsArrow} ${name} ${body.toString('latin1')}`;
    const key = keyAt((pinned ?? context.versions.current).epoch);
    const known = cache.get(key) ?? (cache.coming.has(key) && (await exchange.within(cache.coming.get(key))));
    if (known) {
      cache.hits++;
      return exchange.at(known.epoch).send(known.bytes, known.type);
    }
    const request = check(parseBody(body));
    const share = processor.pure ? cache.promise(key, keyAt) : undefined;
    const admission = new Admission(context, exchange.signal);
    try {
      await admission.begin({ heavy: processor.isHeavy?.(request) === true });
      const answer = await this.#compute(processor, request, exchange, admission, pinned);
      share?.('bytes' in answer ? answer : undefined);
      exchange.at(answer.epoch);
      await ('bytes' in answer ? exchange.send(answer.bytes, answer.type) : this.#stream(answer, exchange, admission));
    } finally {
      share?.();
      admission.end();
    }
  }

  async #compute(
    processor: Processor,
    request: unknown,
    exchange: HttpExchange,
    admission: Admission,
    pinned: Version | undefined,
    retried = false,
  ): Promise<Answer | LongAnswer> {
    const { versions, wal } = this.context;
    const version = (pinned ?? versions.current).hold();
    exchange.began = !processor.pure;
    try {
      const given = await exchange.within(processor.run(request, contextOf(version, admission)));
      const result = given instanceof DataFrame ? await exchange.within(admission.collect(given)) : given;
      return await encode(result, version.epoch, exchange.wantsArrow, exchange.limits);
    } catch (error) {
      if (!(error instanceof StoreMoved) || pinned) throw error;
      await exchange.within(versions.engine.frames.lookup(error.frame)?.refresh());
      await wal.advance();
      if (retried || !processor.pure) throw error;
      return await this.#compute(processor, request, exchange, admission, pinned, true);
    } finally {
      version.release();
    }
  }

  /**
   * Sends an answer at its reader's pace. While it waits to begin, a heavy request keeps its place, which bounds the
   * memory that slow readers can hold. A light one gives its place up, so that no reader can delay a light query.
   */
  #stream({ type, pieces, table }: LongAnswer, exchange: HttpExchange, admission: Admission): Promise<void> {
    if (!admission.isHeavy) admission.end();
    const { sending, sendingSmall } = this.context.queues;
    return (cellsOf(table) > SMALL_ANSWER_CELLS ? sending : sendingSmall).run(exchange.signal, async () => {
      admission.end();
      exchange.response.setHeader('Content-Type', type).setHeader('Quantframe-Rows', table.numRows);
      for await (const piece of pieces) await exchange.write(piece);
      exchange.response.end();
    });
  }
}
