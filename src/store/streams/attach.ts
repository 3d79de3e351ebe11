import type { Generation } from '../generation.js';
import { checkTopicId, messagesBefore, type Stream } from './stream.js';

/**
 * A generation whose offsets belong to the topic that the stream has now. One that is new to the topic takes its id,
 * and skips what the topic has already dropped. From then on it may skip nothing, and no other topic will do.
 */
export async function attachToTopic(generation: Generation, stream: Stream, signal: AbortSignal): Promise<Generation> {
  const topic = await stream.open?.(signal);
  if (!topic || generation.topicId === topic.topicId) return generation;
  const { topicId, start, replaces } = topic;
  if (replaces !== undefined && generation.topicId === replaces) {
    return { ...generation, topicId, offsets: start, epoch: generation.epoch + 1 + messagesBefore(start) };
  }
  checkTopicId(stream.topic, generation.topicId, topicId);
  const offsets = { ...start, ...generation.offsets };
  const skipped = messagesBefore(offsets) - messagesBefore(generation.offsets);
  return { ...generation, topicId, offsets, epoch: generation.epoch + skipped };
}
