import { reserve } from '../scratch';
import { Call, fillRows, Gaps, slot } from './call';
import { float, integer, setInteger } from './cells';
import { gatherInputs } from './drop-gaps';
import { isGapAt } from './gaps';

/** The call with each group divided by key, keeping the order of rows. Rows without a key are left out, and so are gaps, unless the call keeps them. */
export function regroup(call: Call): Call {
  const rows = call.rows();
  const child = call.child(rows, rows);
  child.origins = reserve(slot(0, rows));
  fillRows(call.out, 0, rows, NaN);

  // An open-addressed table from a key to the first row that has it. A row of an earlier group marks a free place.
  const bits = 33 - clz(call.longest());
  const firsts = reserve(slot(0, 1 << bits));
  memory.fill(firsts, 255, slot(0, 1 << bits));
  const subgroupOf = reserve(slot(0, rows));
  const keys = call.keys;
  const counts = child.ends;
  const checked = call.gaps === Gaps.Keep ? 0 : call.arity;

  let subgroups = 0;
  for (let group = 0; group < call.groups; group++) {
    for (let begin = call.begin(group), row = begin; row < call.end(group); row++) {
      const key = float(keys, row) + 0;
      let subgroup = -1;
      if (!isNaN(key) && !isGapAt(call.inputs, checked, row)) {
        const pattern = reinterpret<u64>(key);
        let place = i32((u32(pattern ^ (pattern >> 32) ^ (pattern >> 45)) * 0x9e3779b1) >>> (32 - bits));
        let first = integer(firsts, place);
        while (first >= begin && float(keys, first) !== key) {
          place = (place + 1) & ((1 << bits) - 1);
          first = integer(firsts, place);
        }
        if (first < begin) {
          setInteger(firsts, place, row);
          subgroup = subgroups++;
          setInteger(counts, subgroup, 0);
        } else subgroup = integer(subgroupOf, first);
        setInteger(counts, subgroup, integer(counts, subgroup) + 1);
      }
      setInteger(subgroupOf, row, subgroup);
    }
  }

  let kept = 0;
  for (let subgroup = 0; subgroup < subgroups; subgroup++) {
    const count = integer(counts, subgroup);
    child.setGroup(subgroup, kept, kept);
    kept += count;
  }
  for (let row = 0; row < rows; row++) {
    const subgroup = integer(subgroupOf, row);
    if (subgroup < 0) continue;
    const next = child.end(subgroup);
    setInteger(child.origins, next, row);
    setInteger(child.ends, subgroup, next + 1);
  }
  child.groups = subgroups;
  gatherInputs(call, child, kept);
  return child;
}
