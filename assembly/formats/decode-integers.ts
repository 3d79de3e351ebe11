// Parquet's encodings of integers: parquet.apache.org/docs/file-format/data-pages/encodings. The bytes come from a
// file, so each kernel that follows lengths in them is given their end, and reports damage in its result.
import { cell } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';

/** The position of the next byte to read. */
let next: usize = 0;

function readVarint(): u64 {
  let value: u64 = 0;
  for (let shift: u64 = 0; shift < 64; shift += 7) {
    const byte = load<u8>(next++);
    value |= u64(byte & 127) << shift;
    if (byte < 128) break;
  }
  return value;
}

function readZigzag(): u64 {
  const value = readVarint();
  return (value >> 1) ^ (0 - (value & 1));
}

/** The packed integer of up to 64 bits with this index. */
function packedAt(bytes: usize, width: u32, index: i32): u64 {
  if (width === 0) return 0;
  const bit = u64(index) * width;
  const at = bytes + usize(bit >> 3);
  const shift = bit & 7;
  return ((load<u64>(at) >> shift) | ((u64(load<u8>(at, 8)) << 1) << (63 - shift))) & (u64.MAX_VALUE >> (64 - width));
}

/** Integers of up to 32 bits that are packed without gaps. */
export function unpackIntegers(bytes: usize, out: usize, width: u32, count: i32): void {
  const mask = (u64(1) << width) - 1;
  for (let i = 0, bit: u64 = 0; i < count; i++, bit += width) {
    setInteger(out, i, i32((load<u64>(bytes + usize(bit >> 3)) >> (bit & 7)) & mask));
  }
}

/** The same for up to 64 bits, into cells of eight bytes. */
export function unpackLongs(bytes: usize, out: usize, width: u32, count: i32): void {
  for (let i = 0; i < count; i++) store<u64>(cell(out, i), packedAt(bytes, width, i));
}

/** Integers from the hybrid of run-length encoding and bit-packing. False if the bytes hold fewer than `count`. */
export function decodeHybrid(start: usize, end: usize, out: usize, width: u32, count: i32): bool {
  if (width > 32) return false;
  next = start;
  for (let done = 0; done < count; ) {
    if (next >= end) return false;
    const header = u32(readVarint());
    const isPacked = (header & 1) !== 0;
    // The last run may be longer than is needed, and may lack the bytes of its padding.
    const length = i32(min(u64(header >> 1) << (isPacked ? 3 : 0), u64(count - done)));
    const size = (u64(isPacked ? length : 1) * width + 7) >> 3;
    if (next + size > end) return false;
    if (isPacked) unpackIntegers(next, out + (usize(done) << 2), width, length);
    else {
      const lanes = i32x4.splat(i32(packedAt(next, width, 0)));
      for (let i = 0; i < length; i += 4) v128.store(out + (usize(done + i) << 2), lanes);
    }
    next += usize(size);
    done += length;
  }
  return true;
}

/** Integers from DELTA_BINARY_PACKED, into cells of four or eight bytes. Gives the bytes that they took, or -1. */
export function decodeDeltas(start: usize, out: usize, length: i32, cellBytes: i32, count: i32): i32 {
  const end = start + length;
  next = start;
  const blockSize = u32(readVarint());
  const miniblocks = u32(readVarint());
  if (miniblocks === 0 || miniblocks > blockSize || readVarint() !== u64(count)) return -1;
  const size = blockSize / miniblocks;
  let value = readZigzag();
  // A wide store serves both sizes of cell, since the next one overwrites the excess.
  store<u64>(out, value);
  for (let done = 1; done < count; ) {
    const least = readZigzag();
    const widths = next;
    if (u64(widths) + miniblocks > end) return -1;
    next += miniblocks;
    for (let miniblock: u32 = 0; miniblock < miniblocks && done < count; miniblock++) {
      const width = u32(load<u8>(widths + miniblock));
      const used = i32(min(size, u32(count - done)));
      if (width > 64 || next + ((u64(used) * width + 7) >> 3) > end) return -1;
      for (let i = 0; i < used; i++) {
        value += least + packedAt(next, width, i);
        store<u64>(out + usize(done++) * cellBytes, value);
      }
      next = usize(min(next + ((u64(size) * width) >> 3), u64(end)));
    }
  }
  return next > end ? -1 : i32(next - start);
}

/** Whether every code is a position in a dictionary of this size. */
export function codesFit(codes: usize, count: i32, size: u32): bool {
  let largest = i32x4.splat(0);
  for (let i = 0; i + 4 <= count; i += 4) largest = i32x4.max_u(largest, v128.load(codes + (usize(i) << 2)));
  for (let i = count & ~3; i < count; i++) largest = i32x4.max_u(largest, i32x4.splat(integer(codes, i)));
  return count === 0 || i32x4.all_true(i32x4.lt_u(largest, i32x4.splat(size)));
}

/** Turns definition levels into each row's position among the values, or -1 for a null. Gives the number of values. */
export function levelsToPositions(levels: usize, count: i32): i32 {
  let present = 0;
  for (let row = 0; row < count; row++) {
    const level = integer(levels, row);
    setInteger(levels, row, level ? present : -1);
    present += level;
  }
  return present;
}
