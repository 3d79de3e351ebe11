// Thrift's compact protocol, in which page headers are stored. hyparquet reads them only for its own decoders.
import type { ByteReader } from './byte-reader.js';

/** A struct's integers, booleans and structs, by field id. Its other fields are skipped. */
export interface Struct {
  readonly [id: number]: number | boolean | Struct | undefined;
}

/** The codes of the protocol's types. */
export const THRIFT = { true: 1, false: 2, i8: 3, i16: 4, i32: 5, i64: 6, double: 7, binary: 8, list: 9, struct: 12 };

const DEEPEST = 16;

function readValue(reader: ByteReader, type: number, depth: number): Struct[number] {
  if (depth > DEEPEST) throw new RangeError('a page header is nested too deeply');
  if (type === THRIFT.struct) return readStruct(reader, depth + 1);
  if (type >= THRIFT.i16 && type <= THRIFT.i64) return reader.zigzag();
  if (type >= THRIFT.true && type <= THRIFT.i8) return reader.byte();
  if (type === THRIFT.double || type === THRIFT.binary) reader.take(type === THRIFT.double ? 8 : reader.varint());
  else if (type === THRIFT.list) {
    const header = reader.byte();
    for (let left = header < 0xf0 ? header >>> 4 : reader.varint(); left > 0; left--)
      readValue(reader, header & 15, depth + 1);
  } else throw new RangeError('a page header has a field of an unknown type');
  return undefined;
}

/** The struct that starts at the reader's position. */
export function readStruct(reader: ByteReader, depth = 0): Struct {
  const fields: Record<number, Struct[number]> = {};
  for (let id = 0, header = reader.byte(); header !== 0; header = reader.byte()) {
    const type = header & 15;
    id = header > 15 ? id + (header >>> 4) : reader.zigzag();
    // A boolean field has its value in its type.
    fields[id] = type <= THRIFT.false ? type === THRIFT.true : readValue(reader, type, depth);
  }
  return fields;
}
