// The CRC-32 of gzip, eight bytes at a time ("slicing-by-8": Kounavis and Berry, 2005).
import { integer, setInteger } from '../drivers/cells';
import { reserve } from '../scratch';

const POLYNOMIAL: u32 = 0xedb88320;

/** Table k holds the remainder of each byte with k zero bytes after it. */
function makeTables(): usize {
  const tables = reserve(8 * 256 * 4);
  for (let byte = 0; byte < 256; byte++) {
    let remainder = u32(byte);
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
    setInteger(tables, byte, remainder);
  }
  for (let at = 256; at < 8 * 256; at++) {
    const shorter = u32(integer(tables, at - 256));
    setInteger(tables, at, (shorter >> 8) ^ lookUp(tables, 0, shorter));
  }
  return tables;
}

function lookUp(tables: usize, table: i32, byte: u32): u32 {
  return integer(tables + 1024 * table, byte & 255);
}

function lookUpWord(tables: usize, last: i32, word: u32): u32 {
  const low = lookUp(tables, last + 3, word) ^ lookUp(tables, last + 2, word >> 8);
  return low ^ lookUp(tables, last + 1, word >> 16) ^ lookUp(tables, last, word >> 24);
}

/** The checksum of some bytes, as the signed integer that a Parquet page header holds. */
export function crc32(bytes: usize, length: i32): i32 {
  const tables = makeTables();
  const end = bytes + length;
  let crc: u32 = 0xffffffff;
  for (; bytes + 8 <= end; bytes += 8) {
    crc =
      inline.always(lookUpWord(tables, 4, load<u32>(bytes) ^ crc)) ^
      inline.always(lookUpWord(tables, 0, load<u32>(bytes, 4)));
  }
  for (; bytes < end; bytes++) crc = (crc >> 8) ^ lookUp(tables, 0, crc ^ load<u8>(bytes));
  return ~crc;
}
