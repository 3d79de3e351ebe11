// Finds the separators of delimited text, 64 bytes at a time, as bit masks: Langdale and Lemire, "Parsing Gigabytes of
// JSON per Second" (2019). A quote opens a cell only at its start, so the one in 5" is text.
import { integer, setInteger } from '../drivers/cells';
import { CsvIndex, QUOTE, SPACE } from '../drivers/delimited';

/** The bytes of a block that equal those of `wanted`. */
function maskOf(block: usize, wanted: v128): u64 {
  const low =
    i8x16.bitmask(i8x16.eq(v128.load(block), wanted)) | (i8x16.bitmask(i8x16.eq(v128.load(block, 16), wanted)) << 16);
  const high =
    i8x16.bitmask(i8x16.eq(v128.load(block, 32), wanted)) |
    (i8x16.bitmask(i8x16.eq(v128.load(block, 48), wanted)) << 16);
  return u64(u32(low)) | (u64(u32(high)) << 32);
}

/** Sets the bits from each odd set bit up to the next set bit. */
function prefixXor(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

function isDelimiter(index: CsvIndex, at: usize): bool {
  for (let i = 0; i < index.delimiterLength; i++) if (load<u8>(at + i) !== load<u8>(index.delimiter + i)) return false;
  return true;
}

/** Whether only spaces stand between a quote and the separator before it. */
function opensCell(index: CsvIndex, quote: usize): bool {
  let at = quote;
  while (load<u8>(at - 1) !== index.newline && !isDelimiter(index, at - index.delimiterLength)) {
    if (load<u8>(--at) !== SPACE) return false;
  }
  return true;
}

/** Whether a quote is the first of a pair, or only white space stands between it and a separator or the end. */
function closesCell(index: CsvIndex, quote: usize): bool {
  if (load<u8>(quote + 1) === QUOTE) return true;
  for (let at = quote + 1; at + index.delimiterLength <= index.text + index.length; at++) {
    if (load<u8>(at) === index.newline || isDelimiter(index, at)) return true;
    if (load<u8>(at) > SPACE) return false;
  }
  return true;
}

/** The end of the last delimiter of several bytes, before which no other can begin. */
let delimiterEnd: usize = 0;

/** Of the places where a delimiter's first byte is, those where the rest follows. */
function wholeDelimiters(index: CsvIndex, block: usize, firsts: u64): u64 {
  let whole: u64 = 0;
  for (; firsts !== 0; firsts &= firsts - 1) {
    const at = block + usize(ctz(firsts));
    if (at < delimiterEnd || !isDelimiter(index, at)) continue;
    whole |= firsts & (0 - firsts);
    delimiterEnd = at + index.delimiterLength;
  }
  return whole;
}

/** Writes the address of the lowest set bit, and clears that bit. */
function listLowest(out: usize, block: usize, bits: u64): u64 {
  store<u32>(out, u32(block) + u32(ctz(bits)));
  return bits & (bits - 1);
}

function listFive(out: usize, block: usize, bits: u64): u64 {
  bits = listLowest(out + 4, block, listLowest(out, block, bits));
  return listLowest(out + 16, block, listLowest(out + 12, block, listLowest(out + 8, block, bits)));
}

/** Fills in the index of a text, and gives the number of its complete rows. It stops at a quote that closes no cell. */
export function indexCsv(index: CsvIndex): i32 {
  const separators = index.separators;
  const rowStarts = index.rows;
  const rowLines = index.lines;
  const delimiter = v128.load8_splat(index.delimiter);
  const newline = i8x16.splat(i8(index.newline));
  const quote = i8x16.splat(QUOTE);
  const isShort = index.delimiterLength === 1;
  let count = 1;
  let rows = 0;
  let lines = 0;
  /** All ones if the block begins inside quotes. */
  let carried: u64 = 0;
  /** 1 if a quote may open at the block's first byte. */
  let mayOpenFirst: u64 = 1;
  let allBytes = i8x16.splat(0);
  let isBroken = false;
  delimiterEnd = 0;
  setInteger(separators, 0, i32(index.text) - 1);
  setInteger(rowStarts, 0, 0);
  setInteger(rowLines, 0, 0);

  for (let block = index.text, end = block + index.length; block < end && !isBroken; block += 64) {
    allBytes = v128.or(
      v128.or(allBytes, v128.or(v128.load(block), v128.load(block, 16))),
      v128.or(v128.load(block, 32), v128.load(block, 48)),
    );
    const newlines = maskOf(block, newline);
    let delimiters = maskOf(block, delimiter);
    if (!isShort) delimiters = wholeDelimiters(index, block, delimiters);
    let found = newlines | delimiters;
    let quotes = maskOf(block, quote);
    const beforeCells = isShort ? found : newlines;

    if ((quotes | carried) !== 0) {
      let inside = prefixXor(quotes) ^ carried;
      for (let checked: u64 = 0; ; ) {
        const doubtful = quotes & inside & ~(((beforeCells | quotes) << 1) | mayOpenFirst | checked);
        if (doubtful === 0) break;
        const first = doubtful & (0 - doubtful);
        if (opensCell(index, block + usize(ctz(first)))) checked |= first;
        else inside = prefixXor((quotes ^= first)) ^ carried;
      }
      for (let doubtful = quotes & ~inside & ~((found | quotes) >> 1); doubtful !== 0; doubtful &= doubtful - 1) {
        if (closesCell(index, block + usize(ctz(doubtful)))) continue;
        found &= (doubtful & (0 - doubtful)) - 1;
        isBroken = true;
      }
      found &= ~inside;
      carried = u64(i64(inside) >> 63);
    }
    mayOpenFirst = (beforeCells | quotes) >> 63;

    for (let left = found & newlines; left !== 0; left &= left - 1) {
      const upToHere = left ^ (left - 1);
      setInteger(rowStarts, ++rows, count - 1 + i32(popcnt(found & upToHere)));
      setInteger(rowLines, rows, lines + i32(popcnt(newlines & upToHere)));
    }
    lines += i32(popcnt(newlines));

    // Writing a few addresses too many costs less than a branch that cannot be predicted.
    let out = separators + (usize(count) << 2);
    count += i32(popcnt(found));
    found = listFive(out + 20, block, listFive(out, block, found));
    for (out += 40; found !== 0; out += 20) found = listFive(out, block, found);
  }

  const gap = count - 1 === integer(rowStarts, rows) ? 1 : index.delimiterLength;
  index.unclosed = isBroken || carried !== 0 ? usize(integer(separators, count - 1) + gap) : 0;
  index.endsQuoted = i32(!isBroken && carried !== 0);
  index.isAscii = i32(i8x16.bitmask(allBytes) === 0);
  return rows;
}
