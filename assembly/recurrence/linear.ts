// The direct kernel. It reads and writes the columns themselves, and uses the state's tile only for earlier results.
import { cell } from '../drivers/call';
import { add, isMissing, mul, storeLanes } from '../math/lanes';
import { INSTRUCTION_BYTES, Instruction } from './instruction';
import { Machine } from './machine';

/**
 * Advances the pair of series at `lane`, whose next rows are at two byte offsets. Each instruction is a term: a weight
 * times an earlier result. The last is PREV(1), which stays in a register. Its third operand is the part without a PREV.
 */
export function combine(machine: Machine, out: usize, lane: i32, first: usize, second: usize, rows: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const last = machine.codeEnd - INSTRUCTION_BYTES;
  const weight = changetype<Instruction>(last).operand(1);
  const rest = changetype<Instruction>(last).operand(3);
  const tile = machine.rowOf(0, 0);
  let offset = cell(0, lane);
  let previous = v128.load(tile - pitch + offset);
  for (let row = 0; row < rows; row++, offset += pitch, first += 8, second += 8) {
    let sum = rest.pair(first, second);
    for (let at = code; at < last; at += INSTRUCTION_BYTES) {
      const term = changetype<Instruction>(at);
      sum = add(sum, mul(term.operand(1).pair(first, second), v128.load(term.operand(2).address + offset)));
    }
    previous = add(sum, mul(weight.pair(first, second), previous));
    v128.store(tile + offset, previous);
    storeLanes(out + first, out + second, previous);
    const missing = i64x2.bitmask(isMissing(previous));
    if (missing === 0) continue;
    if (missing & 1) machine.carryOver(lane, row);
    if (missing & 2) machine.carryOver(lane + 1, row);
    previous = v128.load(tile + offset);
  }
}
