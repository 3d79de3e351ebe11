// The ways to fill the states' tiles, for the first `lanes` series and the first `rows` rows.
import { cell } from '../drivers/call';
import { add, mul, ratio, splat, sub } from '../math/lanes';
import { conditional, largest, smallest, verdict } from '../math/logic';
import { INSTRUCTION_BYTES, Instruction, Machine, Operand, Shortcut } from './machine';

function dispatch(instruction: Instruction, offset: usize, lanes: i32): void {
  call_indirect<void>(
    instruction.kernel,
    instruction.operand(0).at(offset),
    instruction.operand(1).at(offset),
    instruction.operand(2).at(offset),
    instruction.operand(3).at(offset),
    lanes,
  );
}

/** Calls each instruction's row kernel on each row. */
export function interpret(machine: Machine, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  for (let offset: usize = 0, end = pitch * rows; offset < end; offset += pitch) {
    for (let at = machine.code; at < machine.codeEnd; at += INSTRUCTION_BYTES) {
      inline.always(dispatch(changetype<Instruction>(at), offset, lanes));
    }
  }
}

/**
 * The same for one or two series, where a call and a trip through memory would cost far more than the arithmetic.
 * Common kernels' steps are taken here, and the newest value stays in a register.
 */
export function interpretPair(machine: Machine, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const codeEnd = machine.codeEnd;
  const end = pitch * rows;
  let newest = splat(0);
  let newestAt: usize = 0;
  for (let at = code, offset: usize = 0; ; ) {
    const instruction = changetype<Instruction>(at);
    const atA = instruction.operand(1).at(offset);
    const atB = instruction.operand(2).at(offset);
    const a = atA === newestAt ? newest : v128.load(atA & ~1);
    const b = atB === newestAt ? newest : v128.load(atB & ~1);
    newestAt = instruction.operand(0).at(offset);
    switch (instruction.shortcut) {
      case Shortcut.Plus:
        newest = add(a, b);
        break;
      case Shortcut.Minus:
        newest = sub(a, b);
        break;
      case Shortcut.Times:
        newest = mul(a, b);
        break;
      case Shortcut.Divide:
        newest = inline.always(ratio(a, b));
        break;
      case Shortcut.Least:
        newest = inline.always(smallest(a, b));
        break;
      case Shortcut.Greatest:
        newest = inline.always(largest(a, b));
        break;
      case Shortcut.Below:
        newest = inline.always(verdict(f64x2.lt(a, b), a, b));
        break;
      case Shortcut.AtMost:
        newest = inline.always(verdict(f64x2.le(a, b), a, b));
        break;
      case Shortcut.IfElse: {
        const c = pairOf(instruction.operand(3), offset);
        newest = inline.always(conditional(a, b, c));
        break;
      }
      default:
        inline.always(dispatch(instruction, offset, lanes));
        newest = v128.load(newestAt);
    }
    v128.store(newestAt, newest);
    if ((at += INSTRUCTION_BYTES) < codeEnd) continue;
    if ((offset += pitch) === end) return;
    at = code;
  }
}

function pairOf(operand: Operand, offset: usize): v128 {
  return v128.load(operand.at(offset) & ~1);
}

/**
 * A linear step, in which each instruction is a term: a weight times an earlier result. The last one is PREV(1), which
 * stays in a register, and its third operand is the part without a PREV.
 */
export function combine(machine: Machine, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const last = machine.codeEnd - INSTRUCTION_BYTES;
  const weight = changetype<Instruction>(last).operand(1);
  const rest = changetype<Instruction>(last).operand(3);
  const weightStep = pitch & weight.moves;
  const restStep = pitch & rest.moves;
  const out = machine.rowOf(0, 0);
  for (let pair: usize = 0; pair < cell(0, lanes); pair += 16) {
    let previous = v128.load(out - pitch + pair);
    let weightAt = weight.at(pair) & ~1;
    let restAt = rest.at(pair) & ~1;
    for (let offset = pair, end = pitch * rows; offset < end; offset += pitch) {
      let sum = v128.load(restAt);
      for (let at = code; at < last; at += INSTRUCTION_BYTES) {
        const term = changetype<Instruction>(at);
        sum = add(sum, mul(pairOf(term.operand(1), offset), v128.load(term.operand(2).address + offset)));
      }
      v128.store(out + offset, (previous = add(sum, mul(v128.load(weightAt), previous))));
      weightAt += weightStep;
      restAt += restStep;
    }
  }
}
