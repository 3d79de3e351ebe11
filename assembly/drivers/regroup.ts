import { reserve } from '../scratch';
import { Call, Gaps, slot } from './call';
import { float, integer, setFloat, setInteger } from './cells';
import { gatherInputs } from './drop-gaps';
import { isGapAt, mayHaveGap } from './gaps';

/**
 * Numbers each pair of a group and a key, in order of first appearance, and gives how many there are. A row gets -1 if
 * it has no key, or a gap in one of the first `checked` inputs.
 */
export function numberSubgroups(call: Call, keys: usize, checked: i32, subgroupOf: usize): i32 {
  // An open-addressed table from a key to the first row that has it. A row of an earlier group marks a free place.
  const bits = 33 - clz(call.longest());
  const firsts = reserve(slot(0, 1 << bits));
  memory.fill(firsts, 255, slot(0, 1 << bits));

  let subgroups = 0;
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    const hasGaps = mayHaveGap(call.inputs, checked, begin, end);
    for (let row = begin; row < end; row++) {
      const key = float(keys, row) + 0;
      const pattern = reinterpret<u64>(key);
      let place = i32((u32(pattern ^ (pattern >> 32) ^ (pattern >> 45)) * 0x9e3779b1) >>> (32 - bits));
      let first = integer(firsts, place);
      // Most rows have a key that has been seen, at its first place. A missing key equals none.
      if (first >= begin && float(keys, first) === key && !hasGaps) {
        setInteger(subgroupOf, row, integer(subgroupOf, first));
      } else if (isNaN(key) || (hasGaps && isGapAt(call.inputs, checked, row))) {
        setInteger(subgroupOf, row, -1);
      } else {
        while (first >= begin && float(keys, first) !== key) {
          place = (place + 1) & ((1 << bits) - 1);
          first = integer(firsts, place);
        }
        if (first < begin) setInteger(firsts, place, row);
        setInteger(subgroupOf, row, first < begin ? subgroups++ : integer(subgroupOf, first));
      }
    }
  }
  return subgroups;
}

/** The call with each group divided by key, keeping the order of rows. Rows without a key are left out, and so are gaps, unless the call keeps them. */
export function regroup(call: Call): Call {
  const rows = call.rows();
  const child = call.child(rows, rows);
  const origins = (child.origins = reserve(slot(0, rows)));
  const subgroupOf = reserve(slot(0, rows));
  child.groups = numberSubgroups(call, call.keys, call.gaps === Gaps.Keep ? 0 : call.arity, subgroupOf);

  // A counting sort, in which `ends` holds first each subgroup's size and then the place for its next row.
  const ends = child.ends;
  memory.fill(ends, 0, slot(0, child.groups));
  for (let row = 0; row < rows; row++) {
    const subgroup = integer(subgroupOf, row);
    if (subgroup >= 0) setInteger(ends, subgroup, integer(ends, subgroup) + 1);
    else setFloat(call.out, row, NaN);
  }
  let kept = 0;
  for (let subgroup = 0; subgroup < child.groups; subgroup++) {
    const count = integer(ends, subgroup);
    child.setGroup(subgroup, kept, kept);
    kept += count;
  }
  for (let row = 0; row < rows; row++) {
    const subgroup = integer(subgroupOf, row);
    if (subgroup < 0) continue;
    const next = integer(ends, subgroup);
    setInteger(origins, next, row);
    setInteger(ends, subgroup, next + 1);
  }
  gatherInputs(call, child, kept);
  return child;
}
