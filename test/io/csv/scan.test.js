// FUZZ_RUNS=20000 makes a longer run of these, and FUZZ_SEED another one.
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { BodyReader } from '../../../src/io/csv/body.js';
import { ByteQueue } from '../../../src/io/csv/byte-queue.js';
import { assemble } from '../../../src/io/csv/kinds/assemble.js';
import { piecesOf } from '../../../src/io/csv/pieces.js';
import { readSeries } from '../../../src/io/index.js';
import { CALLING_THREAD } from '../../../src/runtime/runner.js';
import { cellsOf, columnsOf } from './reading.js';

const { FUZZ_RUNS = 300, FUZZ_SEED = 1 } = globalThis.process?.env ?? {};
const effort = { numRuns: Number(FUZZ_RUNS), seed: Number(FUZZ_SEED) };
const PATIENCE = { timeout: 100 * effort.numRuns };

/** Scans pieces ahead of their turn, as a pool does. */
const AHEAD = { ...CALLING_THREAD, threads: 2 };

/** The columns and the lines of rows that are read in pieces of these sizes: a number, and then text. */
async function scanned(text, dialect, width, sizes) {
  const columns = Array.from({ length: width }, (_, i) => ({
    format: i === 0 ? { kind: 'number', styles: ['.'] } : { kind: 'text', styles: ['exact'] },
    skimmed: false,
  }));
  const shape = { width, longest: width, header: [], probes: [0, 1], typed: [], hasTimes: false };
  const body = new BodyReader({}, { layout: { names: columns.map(String) }, dialect, shape, columns, line: 1 }, {});
  const queue = new ByteQueue([new TextEncoder().encode(text)].values());
  let next = 0;
  await body.read(
    piecesOf(queue, dialect.newline.charCodeAt(0), () => sizes[next++ % sizes.length]),
    () => AHEAD,
  );
  return {
    columns: body.readers.map((reader) => assemble(reader.flush().kind, reader.attempts[0].parts).toValues()),
    lines: Array.from({ length: body.numRows }, (_, row) => body.lineOf(row)),
  };
}

const files = fc
  .record({
    delimiter: fc.constantFrom(',', ';', '\t', '|', '||', '§', ', '),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
    width: fc.integer({ min: 2, max: 6 }),
    endsLine: fc.boolean(),
  })
  .chain((file) => {
    const piecesFrom = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((own) => own.join(''));
    const letters = ['a', 'bc', 'é', '€', '😀', '7', 'x'.repeat(29)];
    const bare = piecesFrom(...letters, '"', '""', ' ').map((text) => `w${text}z`);
    const quoted = piecesFrom(...letters, '""', ' ', ',', file.delimiter, file.lineEnd).map((text) => `"w${text}"`);
    const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map(String);
    const row = fc.tuple(
      fc.oneof(
        number,
        number.map((text) => `"${text}"`),
      ),
      ...Array(file.width - 1).fill(fc.oneof(bare, quoted)),
    );
    return fc.array(row, { minLength: 1, maxLength: 25 }).map((rows) => ({ ...file, rows }));
  });

test('agrees with Papa Parse in any dialect, wherever the pieces are cut', PATIENCE, async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });
  const property = fc.asyncProperty(files, sizes, async ({ delimiter, lineEnd, width, endsLine, rows }, cuts) => {
    const written = rows.map((row) => row.join(delimiter));
    const text = written.join(lineEnd);
    const { data, errors } = Papa.parse(text, { delimiter, newline: lineEnd });
    expect(errors).toEqual([]);
    const newline = lineEnd.at(-1);
    const { columns, lines } = await scanned(endsLine ? text + lineEnd : text, { delimiter, newline }, width, cuts);
    expect(columns).toEqual(columns.map((_, i) => data.map((row) => (i === 0 ? Number(row[0]) : row[i]))));
    expect(lines).toEqual(written.map((_, row) => written.slice(0, row).join('').split(newline).length + row));
  });
  await fc.assert(property, effort);
});

test('rounds numbers of any length correctly, ties and near ties included', PATIENCE, async () => {
  const digits = fc.bigInt({ min: 0n, max: 10n ** 21n }).chain((n) => fc.nat(20).map((cut) => n / 10n ** BigInt(cut)));
  // An odd number of 54 bits lies halfway between two doubles, and does so still when it is halved.
  const ties = fc
    .tuple(fc.bigInt({ min: 2n ** 52n, max: 2n ** 53n - 1n }), fc.nat(3), fc.constantFrom(-1n, 0n, 1n))
    .map(([n, halvings, nudge]) => [(2n * n + 1n) * 5n ** BigInt(halvings) + nudge, halvings]);
  const spelt = fc
    .tuple(
      fc.oneof(fc.tuple(digits, fc.nat(24)), ties),
      fc.constantFrom('', '-'),
      fc.constantFrom('', '', '', 'e-3', 'E+07', 'e-300'),
    )
    .map(([[n, decimals], sign, exponent]) => {
      const text = String(n).padStart(decimals + 1, '0');
      return `${sign}${decimals ? `${text.slice(0, -decimals)}.${text.slice(-decimals)}` : text}${exponent}`;
    });
  const texts = fc.sample(spelt, { ...effort, numRuns: 50 * effort.numRuns });
  for (const decimal of ['.', ',']) {
    const values = await cellsOf(
      'x',
      texts.map((text) => text.replace('.', decimal)),
      { decimal, numbers: ['x'] },
    );
    expect(texts.filter((text, i) => !Object.is(values[i], Number(text)))).toEqual([]);
  }
});

test('keeps more distinct texts apart than its table holds', async () => {
  const words = Array.from({ length: 150_000 }, (_, row) => `w${row % 70_001}`);
  const { columns } = await scanned(words.map((word) => `1,${word}\n`).join(''), { delimiter: ',', newline: '\n' }, 2, [
    1 << 22,
  ]);
  expect(columns[1].filter((word, row) => word !== words[row])).toEqual([]);
});

test('reads a column that shows its kind only far down', async () => {
  const early = 'x,,NA,\n'.repeat(40_000);
  const { b, c, d } = await columnsOf(`a,b,c,d\n${early}x,1.5,ZA,2024-03-11\n`);
  expect([b, c, d].map((cells) => [cells[0], cells.at(-1)])).toEqual([
    [null, 1.5],
    ['NA', 'ZA'],
    [null, '2024-03-11'],
  ]);
});

test('answers a damaged file with rows or an error of its own', PATIENCE, async () => {
  const samples = [
    'Ticker,Date,Close,Note\nA,2024-03-11,1.5,"x, ""y"""\nA,2024-03-12,"1,200.25",\nB,2024-03-11,3e2,z\n\nSource: a test\n',
    'Prices\r\n\r\nDatum;Zeit;Kurs\r\n11.03.2024;09:30;1,5\r\n12.03.2024;09:31+01:00;2,5\r\n',
    'id,d_1,d_2\na,1,2\nb,3,\n',
    '20240314 170000065,1.5,2\n20240314 170010447,1.5,3\n',
    'Price,Close,Close\nTicker,A,B\nDate,,\n2024-03-11,1,2\n',
    '[{"id":"A","time":1710374400000,"value":12345678901234567},\n{"id":"B","time":0,"value":[1]}]',
  ].map((text) => Array.from(new TextEncoder().encode(text)));
  const byte = fc.oneof(fc.constantFrom(...Array.from('\n\r",;\t 0-.#:', (char) => char.charCodeAt(0))), fc.nat(255));
  const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(8), fc.array(byte, { maxLength: 3 })), { maxLength: 5 });
  const choices = fc.constantFrom(
    {},
    { uses: ['Close'] },
    { wide: 'x' },
    { skip: 1 },
    { lines: '2-4' },
    { id: ['Ticker', 'Note'] },
    { columns: ['time'] },
    { duplicates: 'last' },
    { decimal: ',' },
    { dates: 'ymd' },
    { timeFormat: 'yyyyMMdd HHmmssSSS' },
  );
  const property = fc.asyncProperty(fc.constantFrom(...samples), edits, choices, async (sample, changes, options) => {
    const bytes = changes.reduce(
      (own, [at, cut, added]) => own.toSpliced(at % (own.length + 1), cut, ...added),
      sample,
    );
    try {
      (await (await readSeries(Uint8Array.from(bytes), options)).frame.collect()).toRows();
    } catch (error) {
      expect(error.name, error.stack).toBe('QuantframeError');
    }
  });
  await fc.assert(property, { ...effort, numRuns: 5 * effort.numRuns });
});
