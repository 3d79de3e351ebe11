import type { Engine } from '../../api/engine/engine.js';
import type { Cost, RunOptions } from '../../runtime/runner.js';
import { StoreMoved } from '../../store/external/moved.js';
import { type Answer, encode, type LongAnswer } from '../http/answer.js';
import { AnswerCache } from '../http/answer-cache.js';
import { type Exchange, parseBody } from '../http/exchange.js';
import { Lane } from '../http/lane.js';
import type { Limits } from '../limits.js';
import type { Ledger } from '../state/ledger.js';
import type { Moment, Timeline } from '../state/timeline.js';
import type { Processor, ProcessorContext } from './processor.js';
import { type Lanes, Turn } from './turn.js';

/** A processor, with the check of its requests. */
export interface Registered {
  readonly name: string;
  readonly processor: Processor;
  check(request: unknown): unknown;
}

function contextOf({ frames, functions }: Engine, moment: Moment, turn: Turn): ProcessorContext {
  const { signal, limits } = turn.exchange;
  const bounded = <O extends RunOptions>(options?: O) => ({
    ...options,
    signal: options?.signal ? AbortSignal.any([signal, options.signal]) : signal,
    beforeRun: (cost: Cost) => turn.admit(cost),
  });
  const snapshot: ProcessorContext['snapshot'] = {
    epoch: moment.epoch,
    latest: (formulas, options) => moment.snapshot.latest(formulas, bounded(options)),
    history: (formulas, options) => moment.snapshot.history(formulas, bounded(options)),
  };
  return { frames, functions, snapshot, signal, limits };
}

/** Runs processors in their turn, and shares the answers of pure ones. */
export class Dispatcher {
  readonly cache: AnswerCache;
  readonly lanes: Lanes;

  constructor(
    readonly timeline: Timeline,
    readonly ledger: Ledger,
    limits: Limits,
  ) {
    this.cache = new AnswerCache(limits.cacheBytes);
    const laneOf = (width: number): Lane => new Lane(width, limits);
    this.lanes = { light: laneOf(limits.running), heavy: laneOf(limits.runningHeavy), sending: laneOf(limits.sending) };
    timeline.on('moment', () => this.cache.clear());
  }

  /** Answers a request from a given moment, or else from the newest when its turn comes. */
  async answer({ name, processor, check }: Registered, exchange: Exchange, pinned?: Moment): Promise<void> {
    const { cache, timeline } = this;
    const body = await exchange.body();
    const keyAt = (epoch: number): string => `${epoch} ${exchange.wantsArrow} ${name} ${body.toString('latin1')}`;
    const key = keyAt((pinned ?? timeline.current).epoch);
    const known = cache.get(key) ?? (cache.coming.has(key) && (await exchange.within(cache.coming.get(key))));
    if (known) {
      cache.hits++;
      return exchange.at(known.epoch).send(known.bytes, known.type);
    }
    const request = check(parseBody(body));
    const share = processor.pure ? cache.promise(key, keyAt) : undefined;
    const turn = new Turn(this.lanes, exchange);
    try {
      await turn.begin(processor.isHeavy?.(request) === true);
      const answer = await this.#compute(processor, request, turn, pinned);
      share?.('bytes' in answer ? answer : undefined);
      exchange.at(answer.epoch);
      await ('bytes' in answer ? exchange.send(answer.bytes, answer.type) : this.#stream(answer, turn));
    } finally {
      share?.();
      turn.end();
    }
  }

  async #compute(
    processor: Processor,
    request: unknown,
    turn: Turn,
    pinned: Moment | undefined,
    retried = false,
  ): Promise<Answer | LongAnswer> {
    const { exchange } = turn;
    const moment = (pinned ?? this.timeline.current).hold();
    exchange.began = !processor.pure;
    try {
      const result = await exchange.within(processor.run(request, contextOf(this.timeline.engine, moment, turn)));
      return await encode(result, moment.epoch, exchange.wantsArrow, exchange.limits);
    } catch (error) {
      if (!(error instanceof StoreMoved) || pinned) throw error;
      await exchange.within(this.timeline.engine.frames.lookup(error.frame)?.refresh());
      await this.ledger.tick();
      if (retried || !processor.pure) throw error;
      return await this.#compute(processor, request, turn, pinned, true);
    } finally {
      moment.release();
    }
  }

  /** A result always has a place in some lane, which bounds the memory that slow readers can hold. */
  #stream({ type, pieces }: LongAnswer, turn: Turn): Promise<void> {
    const { exchange } = turn;
    return this.lanes.sending.run(exchange.signal, async () => {
      turn.end();
      exchange.response.setHeader('Content-Type', type);
      for await (const piece of pieces) await exchange.write(piece);
      exchange.response.end();
    });
  }
}
