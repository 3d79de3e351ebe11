// The two ways to fill the states' tiles, for the first `lanes` series and the first `rows` rows.
import { cell } from '../drivers/call';
import { add, mul } from '../math/lanes';
import { INSTRUCTION_BYTES, Instruction, Machine, Operand } from './machine';

/** Runs each instruction on each row. */
export function interpret(machine: Machine, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const codeEnd = machine.codeEnd;
  for (let offset: usize = 0, end = pitch * rows; offset < end; offset += pitch) {
    for (let at = code; at < codeEnd; at += INSTRUCTION_BYTES) {
      const instruction = changetype<Instruction>(at);
      call_indirect<void>(
        instruction.kernel,
        instruction.operand(0).at(offset),
        instruction.operand(1).at(offset),
        instruction.operand(2).at(offset),
        instruction.operand(3).at(offset),
        lanes,
      );
    }
  }
}

function pairOf(operand: Operand, offset: usize): v128 {
  return v128.load(operand.at(offset) & ~1);
}

/**
 * A sum of products, in which each instruction is a term: a weight times an earlier result. The first one's last
 * operand is the term without a PREV. The newest result stays in a register, which a row kernel could not do.
 */
export function combine(machine: Machine, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const codeEnd = machine.codeEnd;
  const out = machine.rowOf(0, 0);
  const newest = out - pitch;
  for (let pair: usize = 0; pair < cell(0, lanes); pair += 16) {
    let previous = v128.load(newest + pair);
    for (let offset = pair, end = pitch * rows; offset < end; offset += pitch) {
      let sum = pairOf(changetype<Instruction>(code).operand(3), offset);
      for (let at = code; at < codeEnd; at += INSTRUCTION_BYTES) {
        const term = changetype<Instruction>(at);
        const earlier = term.operand(2).address;
        sum = add(
          sum,
          mul(pairOf(term.operand(1), offset), earlier === newest ? previous : v128.load(earlier + offset)),
        );
      }
      v128.store(out + offset, (previous = sum));
    }
  }
}
