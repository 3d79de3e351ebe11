// The steps from a column's cells, of four or eight bytes, to the contents of Parquet pages.
import { cell, slot } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';
import { reserve } from '../scratch';

/** Equal values are worth a run of their own from this many on. */
const SHORTEST_RUN = 16;
/** The most slots that are tried for one value. Values that crowd a hash table get no dictionary, and so cost little. */
const MOST_PROBES = 256;

/** 2^64 divided by it, for Fibonacci hashing. */
const GOLDEN_RATIO: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Writes the validity bitmap of floats, in which a NaN is missing. */
export function markNumbers(floats: usize, validity: usize, count: i32): void {
  for (let row = 0; row < count; row += 8) {
    let bits = 0;
    for (let pair = 0; pair < 8; pair += 2) {
      const lanes = v128.load(cell(floats, row + pair));
      bits |= i64x2.bitmask(f64x2.eq(lanes, lanes)) << pair;
    }
    store<u8>(validity + (row >> 3), bits);
  }
}

function dropNullsOf<T>(cells: usize, validity: usize, count: i32): i32 {
  let kept = 0;
  while (kept + 8 <= count && load<u8>(validity + (kept >> 3)) === 255) kept += 8;
  for (let row = kept; row < count; row++) {
    store<T>(cells + kept * sizeof<T>(), load<T>(cells + row * sizeof<T>()));
    kept += (i32(load<u8>(validity + (row >> 3))) >> (row & 7)) & 1;
  }
  return kept;
}

/** Moves the cells that are present to the front, and gives their number. */
export function dropNulls(cells: usize, validity: usize, width: i32, count: i32): i32 {
  return width === 8 ? dropNullsOf<u64>(cells, validity, count) : dropNullsOf<u32>(cells, validity, count);
}

function buildDictionaryOf<T>(cells: usize, codes: usize, entries: usize, count: i32, most: i32): i32 {
  // Open addressing, at most half full, with codes plus one.
  const bits = 33 - clz(most | 1);
  const slots = reserve(usize(4) << bits);
  memory.fill(slots, 0, usize(4) << bits);
  let size = 0;
  let previous = ~load<T>(cells);
  let code = 0;
  for (let row = 0; row < count; row++) {
    const value = load<T>(cells + row * sizeof<T>());
    if (value !== previous) {
      let place = i32(((u64(value) ^ (u64(value) >> 32)) * GOLDEN_RATIO) >> (64 - bits));
      for (let probes = 0; ; probes++) {
        code = integer(slots, place) - 1;
        if (code < 0 || load<T>(entries + code * sizeof<T>()) === value) break;
        if (probes === MOST_PROBES && most < count) return -1;
        place = (place + 1) & ((1 << bits) - 1);
      }
      if (code < 0) {
        if (size === most) return -1;
        store<T>(entries + size * sizeof<T>(), value);
        code = size++;
        setInteger(slots, place, size);
      }
      previous = value;
    }
    setInteger(codes, row, code);
  }
  return size;
}

/**
 * Lists the distinct cells, and gives each cell its position among them. Gives their number, or -1 if there are more
 * than `most`. It never fails if `most` is `count`.
 */
export function buildDictionary(cells: usize, codes: usize, entries: usize, width: i32, count: i32, most: i32): i32 {
  return width === 8
    ? buildDictionaryOf<u64>(cells, codes, entries, count, most)
    : buildDictionaryOf<u32>(cells, codes, entries, count, most);
}

function findBoundsOf<T>(cells: usize, bounds: usize, count: i32): void {
  let least = load<T>(cells);
  let greatest = least;
  for (let row = 1; row < count; row++) {
    const value = load<T>(cells + row * sizeof<T>());
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  // Parquet's bounds take in both zeros.
  if (isFloat<T>() && least === 0) least = <T>-0.0;
  if (isFloat<T>() && greatest === 0) greatest = 0;
  store<T>(bounds, least);
  store<T>(bounds + sizeof<T>(), greatest);
}

/** Writes the least and the greatest of some cells, which are floats or signed integers. */
export function findBounds(cells: usize, bounds: usize, width: i32, areFloats: bool, count: i32): void {
  if (areFloats) findBoundsOf<f64>(cells, bounds, count);
  else if (width === 8) findBoundsOf<i64>(cells, bounds, count);
  else findBoundsOf<i32>(cells, bounds, count);
}

/** Packs integers of `width` bits without gaps, in whole groups of eight. Gives the position after them. */
export function packIntegers(integers: usize, out: usize, width: i32, count: i32): usize {
  const end = out + ((count + 7) >> 3) * width;
  let pending: u64 = 0;
  let bits = 0;
  for (let i = 0; i < count; i++) {
    pending |= u64(u32(integer(integers, i))) << bits;
    bits += width;
    store<u64>(out, pending);
    out += bits >> 3;
    pending >>= bits & ~7;
    bits &= 7;
  }
  if (bits > 0) out++;
  memory.fill(out, 0, end - out);
  return end;
}

function writeVarint(out: usize, value: u32): usize {
  for (; value > 127; value >>= 7) store<u8>(out++, value | 128);
  store<u8>(out, value);
  return out + 1;
}

function writePackedRun(integers: usize, out: usize, width: i32, count: i32): usize {
  return count > 0 ? packIntegers(integers, writeVarint(out, (((count + 7) >> 3) << 1) | 1), width, count) : out;
}

/** Encodes integers in the hybrid of run-length encoding and bit-packing. Gives the position after them. */
export function encodeHybrid(integers: usize, out: usize, width: i32, count: i32): usize {
  let written = 0;
  // A packed run is whole groups of eight, so a repeated run can begin only after such a group.
  for (let start = 0; start < count; ) {
    const value = integer(integers, start);
    let end = start + 1;
    while (end < count && integer(integers, end) === value) end++;
    if (end - start < SHORTEST_RUN) {
      start += 8;
      continue;
    }
    out = writePackedRun(slot(integers, written), out, width, start - written);
    out = writeVarint(out, (end - start) << 1);
    store<i32>(out, value);
    out += (width + 7) >> 3;
    written = start = end;
  }
  return writePackedRun(slot(integers, written), out, width, count - written);
}
