import { isBytes } from '../../../data/realms.js';
import { THRIFT } from '../thrift.js';

/** A value in Thrift. A number is stored as 32 bits and a bigint as 64. A struct has its fields by id. */
export type Thrift = boolean | number | bigint | string | Uint8Array | readonly Thrift[] | ThriftStruct;

/** Absent fields are left out. */
export interface ThriftStruct {
  readonly [id: number]: Thrift | undefined;
}

const encoder = new TextEncoder();

function typeOf(value: Thrift): number {
  if (typeof value === 'boolean') return value ? THRIFT.true : THRIFT.false;
  if (typeof value === 'number') return THRIFT.i32;
  if (typeof value === 'bigint') return THRIFT.i64;
  if (typeof value === 'string' || isBytes(value)) return THRIFT.binary;
  return Array.isArray(value) ? THRIFT.list : THRIFT.struct;
}

/** Appends an unsigned LEB128 integer. */
export function writeVarint(out: number[], value: number): void {
  let left = value;
  for (; left > 127; left = Math.floor(left / 128)) out.push((left % 128) + 128);
  out.push(left);
}

function writeValue(out: number[], value: Thrift): void {
  if (typeof value === 'number' || typeof value === 'bigint') {
    writeVarint(out, value < 0 ? -2 * Number(value) - 1 : 2 * Number(value));
  } else if (typeof value === 'string') writeValue(out, encoder.encode(value));
  else if (isBytes(value)) {
    writeVarint(out, value.length);
    for (const byte of value) out.push(byte);
  } else if (Array.isArray(value)) {
    out.push((Math.min(value.length, 15) << 4) | typeOf(value[0] ?? {}));
    if (value.length >= 15) writeVarint(out, value.length);
    for (const element of value) writeValue(out, element);
  } else if (typeof value === 'object') writeStruct(out, value as ThriftStruct);
}

/** Each id is stored as its distance from the one before, which in Parquet's structs is always below 16. */
function writeStruct(out: number[], struct: ThriftStruct): void {
  let previous = 0;
  for (const [id, field] of Object.entries(struct)) {
    if (field === undefined) continue;
    out.push(((Number(id) - previous) << 4) | typeOf(field));
    writeValue(out, field);
    previous = Number(id);
  }
  out.push(0);
}

/** A struct in Thrift's compact protocol. */
export function encodeStruct(struct: ThriftStruct): Uint8Array {
  const out: number[] = [];
  writeStruct(out, struct);
  return Uint8Array.from(out);
}
