import { expect, test } from 'vitest';
import { readCsv } from '../../../src/io/csv/read.js';

const TEXT = 'id,x\né,1\n';
const bytes = () => new TextEncoder().encode(TEXT);
const gzipped = (text) => new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'));
const rowsOf = async (input, options) => (await (await readCsv(input, options)).collect()).toRows();

test.each(
  Object.entries({
    text: () => TEXT,
    bytes,
    'a buffer': () => bytes().buffer,
    'a Blob': () => new Blob([TEXT]),
    'a File': () => new File([TEXT], 'a.csv'),
    'a Response': () => new Response(TEXT),
    'a stream of bytes': () => new Blob([TEXT]).stream(),
    'a stream of text': () => new Blob([TEXT]).stream().pipeThrough(new TextDecoderStream()),
    gzip: () => gzipped(TEXT),
  }),
)('reads %s', async (_, make) => {
  expect(await rowsOf(make())).toEqual([{ id: 'é', x: 1 }]);
});

test('never takes { data } for a path', async () => {
  expect((await readCsv({ data: 'package.json' })).schema.map(({ name }) => name)).toEqual(['package.json']);
});

test('says what is wrong with an input', async () => {
  await expect(readCsv(5)).rejects.toMatchObject({ code: 'BAD_INPUT' });
  await expect(readCsv([])).rejects.toThrow('empty');
  await expect(readCsv(new Response('', { status: 404 }))).rejects.toThrow('status 404');
  await expect(readCsv(new Blob(['PK\x03\x04....']))).rejects.toThrow('a zip archive, not a table');
  const packed = await new Response(gzipped(TEXT.repeat(99))).blob();
  await expect(readCsv(packed.slice(0, -9))).rejects.toThrow('incomplete gzip');
});

test('reports progress, and stops when aborted', async () => {
  const text = `x\n${'1\n'.repeat(200_000)}`;
  const shares = [];
  await readCsv([text, text], { onProgress: (share) => shares.push(share) });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect([shares[0] < 0.2, shares.at(-1)]).toEqual([true, 1]);
  const controller = new AbortController();
  const reading = readCsv(text, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  ['\x89PNG\r\n\x1a\n', 'a PNG picture'],
  ['%PDF-1.7\n', 'a PDF document'],
  ['<!DOCTYPE html>\n<p>Too many requests', 'a web page'],
  [String.fromCharCode(...Array.from({ length: 600 }, (_, i) => (i * 37 + 5) % 256)), 'binary data'],
])('calls what is no table by its name, whatever the encoding %#', async (content, name) => {
  for (const encoding of [undefined, 'windows-1252']) {
    await expect(
      readCsv(
        Uint8Array.from(content, (char) => char.charCodeAt(0)),
        { encoding },
      ),
    ).rejects.toThrow(`is ${name}`);
  }
});
