// Codes a column's cells by their bytes, so that the host interprets each distinct id or date once.
import { integer, setInteger } from '../drivers/cells';
import { CsvIndex, gapBefore, KnownText, separatorAt, TextTable } from '../drivers/delimited';

const HEAD = 16;
const GOLDEN_RATIO: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** The 16 bytes from position 16 - n on pick the first n lanes of a vector. */
const FIRST_LANES = memory.data<i8>([
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
]);
/** An entry that matches no cell. */
const NO_TEXT = memory.data<i32>([0, 0, 0, 0, -1, 0, 0, 0], 16);

function headOf(start: usize, length: i32): v128 {
  return v128.and(v128.load(start), v128.load(FIRST_LANES + HEAD - min(length, HEAD)));
}

function matches(entry: KnownText, head: v128, start: usize, length: i32): bool {
  if (entry.length !== length || v128.any_true(v128.xor(entry.head, head))) return false;
  for (let at = HEAD; at < length; at += HEAD) {
    if (v128.any_true(v128.xor(headOf(entry.bytes + at, length - at), headOf(start + at, length - at)))) return false;
  }
  return true;
}

function mix(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * GOLDEN_RATIO;
  return product ^ (product >> 32);
}

/** The entry of a cell, which is added if it is new. */
function entryOf(table: TextTable, start: usize, length: i32): KnownText {
  let hash = u64(table.seed);
  for (let at = 0; at < length; at += HEAD) {
    const words = headOf(start + at, length - at);
    hash = mix(mix(hash, i64x2.extract_lane(words, 0)), i64x2.extract_lane(words, 1));
  }
  const head = headOf(start, length);
  let slot = u32(mix(hash, length)) & table.mask;
  for (; integer(table.slots, slot) !== 0; slot = (slot + 1) & table.mask) {
    const known = changetype<KnownText>(integer(table.slots, slot));
    if (matches(known, head, start, length)) return known;
  }
  const entry = changetype<KnownText>(table.entriesEnd);
  setInteger(table.slots, slot, changetype<i32>(entry));
  entry.head = head;
  entry.length = length;
  entry.bytes = table.bytesEnd;
  entry.next = entry;
  entry.code = 0;
  memory.copy(table.bytesEnd, start, length);
  table.entriesEnd += offsetof<KnownText>();
  table.bytesEnd += length;
  return entry;
}

/**
 * Gives each listed row's cell its position in `list`, a list of entries that has `listed` already and is added to.
 * Those before `stale` are from before the table was emptied. Gives the new length of the list.
 */
export function codeCells(
  index: CsvIndex,
  table: TextTable,
  rows: usize,
  count: i32,
  column: i32,
  codes: usize,
  list: usize,
  stale: i32,
  listed: i32,
): i32 {
  const separators = index.separators + (usize(column) << 2);
  const gap = gapBefore(index, column);
  let previous = changetype<KnownText>(NO_TEXT);
  previous.next = previous;
  for (let row = 0; row < count; row++) {
    const cell = separatorAt(separators, rows, row);
    const start = usize(load<u32>(cell)) + gap;
    const length = load<i32>(cell, 4) - i32(start);
    // Ids and dates come in runs or in cycles, and comparing with a guess costs far less than hashing.
    let entry = previous.next;
    if (!matches(entry, headOf(start, length), start, length)) previous.next = entry = entryOf(table, start, length);
    let code = entry.code;
    if (code < stale || code >= listed || integer(list, code) !== changetype<i32>(entry)) {
      entry.code = code = listed++;
      setInteger(list, code, changetype<i32>(entry));
    }
    setInteger(codes, row, code);
    previous = entry;
  }
  return listed;
}
