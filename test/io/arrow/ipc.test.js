import { describe, expect, it } from 'vitest';
import { Table } from '../../../src/index.js';
import { fromArrow, readArrow, toArrowIpc } from '../../../src/io/index.js';

const refusal = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('IPC', () => {
  const table = Table.from({ id: ['A', 'B', null], x: [1.5, 2, 3], n: [1n, null, 3n] });
  const rows = table.toRows();
  const rowsOf = async (frame) => (await (await frame).collect()).toRows();

  it.each(['file', 'stream'])(
    'is read as a %s from bytes at any offset, Blobs, Responses and streams',
    async (format) => {
      const bytes = toArrowIpc(table, { format });
      const shifted = Uint8Array.from([0, ...bytes]).subarray(1);
      for (const data of [bytes, bytes.buffer, shifted]) expect(await rowsOf(fromArrow(data))).toEqual(rows);
      for (const input of [bytes, new Blob([bytes]), new Response(bytes), new Blob([bytes]).stream()]) {
        expect(await rowsOf(readArrow(input))).toEqual(rows);
      }
    },
  );

  it('gives results that outlast changes to the bytes', async () => {
    for (const read of [fromArrow, readArrow]) {
      const bytes = toArrowIpc(table);
      const frame = await read(bytes);
      bytes.fill(0);
      expect(await rowsOf(frame)).toEqual(rows);
    }
  });

  it('makes no copy of a file that it read itself, or when told not to', async () => {
    const bytes = toArrowIpc(table);
    const buffersOf = async (frame) => {
      const { columns } = await frame.collect();
      return new Set(['x', 'n'].map((name) => columns.get(name).chunks[0].values.buffer));
    };
    expect((await buffersOf(fromArrow(bytes, { copy: false }))).has(bytes.buffer)).toBe(true);
    expect((await buffersOf(await readArrow(new Blob([bytes])))).size).toBe(1);
  });

  it('joins streams and files that have the same columns, and refuses others', async () => {
    const stream = toArrowIpc(table, { format: 'stream' });
    const other = toArrowIpc(Table.from({ id: [1], x: [1], n: [1n] }), { format: 'stream' });
    expect(await rowsOf(fromArrow(Uint8Array.from([...stream, ...stream])))).toEqual([...rows, ...rows]);
    expect(await rowsOf(readArrow([stream, toArrowIpc(table)]))).toEqual([...rows, ...rows]);
    expect(() => fromArrow(Uint8Array.from([...stream, ...other]))).toThrow('its columns change');
    await expect(readArrow([new File([stream], 'a.arrows'), new File([other], 'b.arrows')])).rejects.toEqual(
      refusal('TYPE_MISMATCH', 'Column id is string in a.arrows, but float in b.arrows.'),
    );
  });

  it.each(['file', 'stream'])('never gives part of a batch from a %s that is cut short', async (format) => {
    const bytes = toArrowIpc(table, { format });
    const accepted = [];
    for (let length = 0; length < bytes.length; length++) {
      const read = await rowsOf(readArrow(bytes.slice(0, length))).catch(({ code }) => expect(code).toBe('BAD_FILE'));
      if (Array.isArray(read)) accepted.push(read.length);
    }
    // The format lets a stream end after any whole message: here the schema, the dictionary and the batch.
    expect(accepted).toEqual(format === 'file' ? [] : [0, 0, 3]);
  });

  it.each(['file', 'stream'])('survives damage to any byte of a %s', async (format) => {
    const bytes = toArrowIpc(table, { format });
    for (let at = 0; at < bytes.length; at++) {
      await rowsOf(readArrow(bytes.with(at, 0x7f))).catch(({ name }) => expect(name).toBe('QuantframeError'));
    }
  });

  it('names a file that is something else', async () => {
    const file = new File(['id,date,Close\nA,2020-01-01,1\n'], 'prices.arrow');
    await expect(readArrow(file)).rejects.toEqual(refusal('BAD_FILE', 'prices.arrow is not Arrow data'));
  });
});
