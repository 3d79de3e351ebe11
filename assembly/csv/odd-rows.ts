// Picks out the few rows that may be something other than data, for the host to look at.
import { slot } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';
import { CsvIndex, gapBefore, QUOTE, SPACE } from '../drivers/delimited';

const HASH: u8 = 35;

/** The address of a cell's first byte that is no space or quote, or 0 if it has none. */
function contentOf(separators: usize, cell: i32, gap: usize): usize {
  let at = usize(integer(separators, cell)) + gap;
  const end = usize(integer(separators, cell + 1));
  while (at < end && (load<u8>(at) <= SPACE || load<u8>(at) === QUOTE)) at++;
  return at < end ? at : 0;
}

/** Whether a cell is filled from its first byte on, or from the one after a quote, with neither a hash nor the name. */
function looksPlain(separator: usize, gap: usize, name: u64, nameMask: u64): bool {
  let at = usize(load<u32>(separator)) + gap;
  if (load<u8>(at) === QUOTE) at++;
  return load<u8>(at) > HASH && at < usize(load<u32>(separator, 4)) && (load<u64>(at) & nameMask) !== name;
}

/**
 * Lists the rows that have fewer than `width` cells, more than `longest`, or anything past `width`; those that begin
 * with a hash; those that are blank in column `first` or `second`; and those in which `second` begins with the bytes
 * of `name` under `nameMask`, as it does in the header. Gives their number.
 */
export function findOddRows(
  index: CsvIndex,
  out: usize,
  count: i32,
  width: i32,
  longest: i32,
  first: i32,
  second: i32,
  name: u64,
  nameMask: u64,
): i32 {
  const separators = index.separators;
  const rows = index.rows;
  const firstGap = gapBefore(index, first);
  const secondGap = gapBefore(index, second);
  let found = 0;
  for (let row = 0; row < count; row++) {
    const start = integer(rows, row);
    const cells = integer(rows, row + 1) - start;
    let isOdd = cells < width || cells > longest;
    if (
      cells === width &&
      looksPlain(slot(separators, start + first), firstGap, 1, 0) &&
      looksPlain(slot(separators, start + second), secondGap, name, nameMask)
    )
      continue;
    if (!isOdd) {
      const one = contentOf(separators, start + first, firstGap);
      const other = contentOf(separators, start + second, secondGap);
      isOdd = one === 0 || other === 0 || load<u8>(one) === HASH || (load<u64>(other) & nameMask) === name;
      for (let spare = width; spare < cells; spare++)
        if (contentOf(separators, start + spare, index.delimiterLength) !== 0) isOdd = true;
    }
    if (isOdd) setInteger(out, found++, row);
  }
  return found;
}
