import type { Chunk } from '../data/chunk.js';
import { take } from '../data/take.js';
import { type Step, stepsOf } from '../plan/node.js';
import { Codec } from './codec.js';
import type { Block, Panel, Segment } from './panel/panel.js';
import { membership } from './panel/select.js';
import type { SlotList } from './tasks/job.js';
import type { Source } from './tasks/strand.js';

const timeChunks = new WeakMap<Segment, Chunk>();

/** A segment's chunk of any column but the id. */
export function chunkOf(panel: Panel, segment: Segment, name: string): Chunk {
  const column = segment.columns.get(name);
  if (column || name !== panel.time.name) return column?.chunks[0] as Chunk;
  const times = timeChunks.get(segment) ?? take(segment.calendar, segment.ticks);
  timeChunks.set(segment, times);
  return times;
}

/** The codec for all the text that `roots` can meet in a panel. */
export function codecFor(panel: Panel, roots: readonly Step[]): Codec {
  const texts = stepsOf(roots).filter(({ type }) => type.kind === 'string');
  const chunksOf = (name: string, { ids, parts }: Block): Chunk[] =>
    name === panel.id.name ? [ids] : parts.map(({ segment }) => chunkOf(panel, segment, name));
  const chunks = texts.flatMap((step) =>
    step.kind === 'column' ? panel.blocks.flatMap((b) => chunksOf(step.name, b)) : [],
  );
  const literals = texts.flatMap((step) =>
    step.kind === 'constant' && typeof step.value === 'string' ? step.value : [],
  );
  return new Codec(
    chunks.map(({ dictionary = [] }) => dictionary),
    literals,
  );
}

/** Where a task finds a column, or the membership of a list of ids, for one block. */
export function sourceOf(panel: Panel, block: Block, step: Step, codec: Codec, slots: SlotList): Source {
  if (step.kind !== 'column')
    return { each: membership(block, step.kind === 'members' ? new Set(step.ids) : undefined) };
  if (step.name === panel.id.name) return { each: codec.encode(panel.id.type, block.ids).slice() };
  const { type } = panel.fields.find(({ name }) => name === step.name) ?? panel.time;
  const pieces = block.parts.map(({ segment, starts, counts }) => {
    const values = codec.encode(type, chunkOf(panel, segment, step.name));
    return { slot: slots.add({ length: values.length, values, shared: true }), starts, counts };
  });
  return { pieces };
}
