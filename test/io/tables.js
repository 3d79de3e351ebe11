import fc from 'fast-check';
import { isMissing } from '../../src/data/chunk.js';
import { Column, Table } from '../../src/index.js';

const int64 = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
const days = fc.integer({ min: -100_000, max: 100_000 });
const zone = fc.constantFrom({}, { zone: 'UTC' }, { zone: 'Asia/Tokyo' });
const text = fc.oneof(fc.constantFrom('', 'NA', '\ufeffA', '007', 'IBM US Equity'), fc.string({ unit: 'binary' }));
const kinds = fc.oneof(
  fc.constantFrom(
    [{ kind: 'float' }, fc.double({ noNaN: true })],
    [{ kind: 'integer' }, fc.integer()],
    [{ kind: 'bigint' }, int64],
    [{ kind: 'boolean' }, fc.boolean()],
    [{ kind: 'string' }, text],
    [{ kind: 'date' }, days],
  ),
  fc
    .tuple(fc.constantFrom('ms', 'us', 'ns'), zone)
    .map(([unit, zone]) => [{ kind: 'timestamp', unit, ...zone }, int64]),
);

/** A chunk of any type, from the values that it stores and nulls. */
export function chunkOf(type, cells) {
  if (type.kind === 'float') return { values: Float64Array.from(cells, (cell) => cell ?? Number.NaN) };
  const validity = new Uint8Array(Math.ceil(cells.length / 8));
  for (const [row, cell] of cells.entries()) if (cell !== null) validity[row >> 3] |= 1 << (row & 7);
  const nulls = cells.includes(null) ? { validity } : {};
  if (type.kind === 'string') {
    const dictionary = [...new Set(cells.filter((cell) => cell !== null))];
    return { values: Int32Array.from(cells, (cell) => dictionary.indexOf(cell)), dictionary, ...nulls };
  }
  const Kind = { boolean: Uint8Array, bigint: BigInt64Array, timestamp: BigInt64Array }[type.kind] ?? Int32Array;
  return { values: Kind.from(cells, (cell) => cell ?? (Kind === BigInt64Array ? 7n : 1)), ...nulls };
}

const columns = (rows) =>
  kinds.chain(([type, cell]) =>
    fc
      .tuple(fc.array(fc.option(cell), { minLength: rows, maxLength: rows }), fc.nat(rows))
      .map(([cells, cut]) => new Column(type, [chunkOf(type, cells.slice(0, cut)), chunkOf(type, cells.slice(cut))])),
  );

const NAMES = ['__proto__', 'constructor', '007', 'Adj Close', 'é.€'];

/** Tables of every type, with nulls and with columns that are chunked at different rows. */
export const tables = fc
  .nat(40)
  .chain((rows) => fc.array(columns(rows), { minLength: 1, maxLength: NAMES.length }))
  .map((made) => new Table(made.map((column, i) => [NAMES[i], column])));

/** A column's stored values and nulls. Unlike Dates, they tell nanoseconds apart. */
export function stored({ chunks }) {
  return chunks.flatMap((chunk) =>
    Array.from(chunk.values, (value, row) => (isMissing(chunk, row) ? null : (chunk.dictionary?.[value] ?? value))),
  );
}

/** All that a table holds, for comparing. */
export const contents = (table) => Array.from(table.columns, ([name, column]) => [name, column.type, stored(column)]);
