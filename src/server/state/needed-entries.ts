import { decodeChange } from '../../connectors/decode-change.js';
import { QuantframeError } from '../../errors/error.js';
import type { FrameRegistry } from '../../store/frame-registry.js';
import type { JournalRecord } from '../storage/journal.js';
import { unpack } from '../storage/record.js';
import { LastWriters } from './last-writers.js';
import type { Write } from './server-state.js';

/** A record of a server's own journal: a write, or a claim on the epochs up to its own. */
export type Entry = (Write | { readonly kind: 'reserve' }) & { readonly epoch: number };

/**
 * The records that a replay needs, by position, with their lengths. Those are all but the changes that later ones have
 * wholly overwritten. A change that no present frame can read is kept, and so is the record with the highest epoch.
 */
export async function neededEntries(
  records: AsyncIterable<JournalRecord>,
  frames: FrameRegistry,
  signal: AbortSignal,
): Promise<Map<number, number>> {
  // No tick overwrites another.
  const revisable = frames.list().filter(({ generation }) => !generation.shape.ticks);
  const byFrame = new Map(revisable.map(({ name, generation }) => [name, new LastWriters(generation.rows.layout)]));
  const lengths = new Map<number, number>();
  const needed = new Set<number>();
  let highest = { epoch: -1, position: -1 };
  for await (const { position, content } of records) {
    signal.throwIfAborted();
    const entry = unpack<Entry>(content);
    lengths.set(position, content.length);
    if (entry.epoch > highest.epoch) highest = { epoch: entry.epoch, position };
    const writers = entry.kind === 'rows' && byFrame.get(entry.frame);
    try {
      if (writers) writers.note(await decodeChange(entry.body), position);
      else if (entry.kind !== 'reserve') needed.add(position);
    } catch (error) {
      if (!(error instanceof QuantframeError)) throw error;
      needed.add(position);
    }
  }
  needed.add(highest.position);
  for (const writers of byFrame.values()) for (const position of writers.found()) needed.add(position);
  for (const position of lengths.keys()) if (!needed.has(position)) lengths.delete(position);
  return lengths;
}
