// The FileMetaData of parquet.thrift, by the ids of its fields.
import type { KeyValue } from 'hyparquet';
import type { DataType, Field } from '../../../data/data-type.js';
import { ENCODINGS } from '../page-header.js';
import type { EncodedChunk } from './encode-task.js';
import { encodeStruct, type ThriftStruct } from './thrift.js';

const PHYSICAL_TYPES = { boolean: 0, integer: 1, date: 1, bigint: 2, timestamp: 2, float: 5, string: 6 };
const OPTIONAL = 1;
const SNAPPY = 1;
/** Parquet has no seconds, so those are written as milliseconds. */
const TIME_UNITS = { s: 1, ms: 1, us: 2, ns: 3 };

/** The converted type, for old readers, and the logical type. */
function annotationsOf(type: DataType): ThriftStruct {
  if (type.kind === 'string') return { 6: 0, 10: { 1: {} } };
  if (type.kind === 'date') return { 6: 6, 10: { 6: {} } };
  if (type.kind !== 'timestamp') return {};
  return { 10: { 8: { 1: type.zone !== undefined, 2: { [TIME_UNITS[type.unit]]: {} } } } };
}

/** Collects what a file's footer says about its row groups, in the order that they are written. */
export class Footer {
  readonly #groups: ThriftStruct[] = [];
  #rows = 0;
  #position: number;

  constructor(
    readonly schema: readonly Field[],
    readonly isCompressed: boolean,
    start: number,
  ) {
    this.#position = start;
  }

  addRowGroup(rows: number, chunks: readonly EncodedChunk[]): void {
    const start = this.#position;
    const columns = chunks.map((chunk, i) => this.#columnChunk(this.schema[i], rows, chunk));
    const stored = this.#position - start;
    const saved = chunks.reduce(
      (sum, { dictionaryPage, dataPage }) => sum + (dictionaryPage?.saved ?? 0) + dataPage.saved,
      0,
    );
    this.#groups.push({ 1: columns, 2: BigInt(stored + saved), 3: BigInt(rows), 5: BigInt(start), 6: BigInt(stored) });
    this.#rows += rows;
  }

  #columnChunk(
    { name, type }: Field,
    rows: number,
    { dictionaryPage, dataPage, nulls, bounds }: EncodedChunk,
  ): ThriftStruct {
    const start = this.#position;
    const dataStart = start + (dictionaryPage?.bytes.length ?? 0);
    this.#position = dataStart + dataPage.bytes.length;
    const encodings = dictionaryPage ? (['PLAIN', 'RLE', 'RLE_DICTIONARY'] as const) : (['PLAIN', 'RLE'] as const);
    const metadata = {
      1: PHYSICAL_TYPES[type.kind],
      2: encodings.map((encoding) => ENCODINGS.indexOf(encoding)),
      3: [name],
      4: this.isCompressed ? SNAPPY : 0,
      5: BigInt(rows),
      6: BigInt(this.#position - start + (dictionaryPage?.saved ?? 0) + dataPage.saved),
      7: BigInt(this.#position - start),
      9: BigInt(dataStart),
      11: dictionaryPage && BigInt(start),
      12: { 3: BigInt(nulls), 5: bounds?.[1], 6: bounds?.[0] },
    };
    return { 2: BigInt(start), 3: metadata };
  }

  encode(metadata?: readonly KeyValue[]): Uint8Array {
    const elements = this.schema.map(({ name, type }) => ({
      1: PHYSICAL_TYPES[type.kind],
      3: OPTIONAL,
      4: name,
      ...annotationsOf(type),
    }));
    return encodeStruct({
      1: 2,
      2: [{ 4: 'root', 5: elements.length }, ...elements],
      3: BigInt(this.#rows),
      4: this.#groups,
      5: metadata?.map(({ key, value }) => ({ 1: key, 2: value })),
      6: 'quantframe',
      // Readers use bounds only if each column is declared to have the order of its type.
      7: elements.map(() => ({ 1: {} })),
    });
  }
}
