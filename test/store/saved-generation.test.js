import { expect, it } from 'vitest';
import { Engine } from '../../src/index.js';
import { restoreGeneration, saveGeneration } from '../../src/store/saved-generation.js';
import { random } from '../support/market.js';
import { changeMaker, KEYS, RowModel, spelt, storedRows, tableOf } from '../support/row-model.js';

/** A copy that starts at an odd address, as a buffer cut from a file may. */
const unaligned = (bytes) => {
  const copy = new Uint8Array(bytes.length + 1).subarray(1);
  copy.set(bytes);
  return copy;
};

it.each([1, 2])('restores any generation whole, and goes on from it (seed %i)', async (seed) => {
  const { first, change } = changeMaker(random(seed), { ids: 16, timeOf: seed === 1 ? BigInt : Number });
  const model = new RowModel();
  model.apply({ upsert: first });
  let frame = await new Engine().frames.bind('f', tableOf(first), KEYS);
  for (let round = 0; round < 12; round++) {
    for (const made of Array.from({ length: 15 }, change)) {
      await frame.apply(made);
      model.apply(made);
    }
    const { epoch } = frame.generation;
    const { header, buffers } = saveGeneration(frame.generation);
    const text = JSON.stringify(header);
    // Writing takes time, and what was saved must not follow the frame meanwhile.
    await frame.upsert([{ ...first[0], note: `unsaved ${round}` }]);
    expect(JSON.stringify(header)).toBe(text);
    frame = await new Engine().frames.bind('f', restoreGeneration(JSON.parse(text), buffers.map(unaligned)), KEYS);
    expect(frame.generation.epoch).toBe(epoch);
    expect(spelt(storedRows(frame.generation.rows))).toBe(spelt(model.rows));
  }
});
