import { QuantframeError } from '../../errors/error.js';
import { divideEdits } from '../external/remote.js';
import type { Generation } from '../generation.js';
import { unchanged } from '../rows/apply.js';
import { concatEdits, type Edits } from '../rows/edits.js';
import { checkChange, rowsAfter, type Successor, successorOf } from '../successor.js';
import { hasReached, type Message, messagesBefore, type Offsets, type Stream } from './stream.js';

/** Told of a message that was left out, and why. */
export type BadMessageHandler = (message: Message, error: unknown) => void;

/**
 * The generation after some messages, or undefined if it has seen them all. Each message applies whole or not at all,
 * and the rows do not depend on how messages are grouped into batches.
 */
export function reconcile(
  before: Generation,
  messages: readonly Message[],
  onBad: BadMessageHandler,
): Successor | undefined {
  const { transformChange = (change) => change } = before.shape.options;
  const offsets = { ...before.offsets };
  const good: Edits[] = [];
  let advanced = -Infinity;
  for (const message of messages) {
    const { partition, offset } = message;
    if (offset < (offsets[partition] ?? 0)) continue;
    offsets[partition] = offset + 1;
    try {
      if (message.error !== undefined) throw message.error;
      if (message.change === undefined) continue;
      const checked = checkChange(before, transformChange(message.change));
      good.push(checked.edits);
      advanced = Math.max(advanced, checked.advance);
    } catch (error) {
      onBad(message, error);
    }
  }
  const advance = messagesBefore(offsets) - messagesBefore(before.offsets);
  if (advance === 0) return undefined;
  const edits = concatEdits(good);
  const { inside, remote } = before.remote ? divideEdits(before.remote, edits) : { inside: edits, remote: undefined };
  const next = rowsAfter(before, inside) ?? unchanged(before.rows);
  return successorOf(before, next, { epoch: before.epoch + advance, offsets, remote, advanced });
}

/** A generation once it has every message before `goal`. Until then it may hold older values than the store did. */
export async function caughtUp(
  start: Generation,
  stream: Stream,
  goal: Offsets,
  onBad: BadMessageHandler,
  signal: AbortSignal,
): Promise<Generation> {
  let generation = start;
  while (!hasReached(generation.offsets, goal)) {
    const done = new AbortController();
    const { epoch } = generation;
    try {
      for await (const messages of stream.follow(
        generation.offsets,
        AbortSignal.any([signal, done.signal]),
        start.topicId,
      )) {
        generation = reconcile(generation, messages, onBad)?.generation ?? generation;
        if (hasReached(generation.offsets, goal)) break;
      }
    } finally {
      done.abort();
    }
    signal.throwIfAborted();
    if (generation.epoch === epoch) {
      throw new QuantframeError('STREAM_ENDED', `The stream ${stream.topic} stopped before the end that it reported.`);
    }
  }
  return generation;
}
