// The register machine. It fills the states' tiles, for the first `lanes` series and the rows from `first` up to `end`.
import { cell } from '../drivers/call';
import { add, mul, ratio, splat, sub } from '../math/lanes';
import { conditional, largest, smallest, verdict } from '../math/logic';
import { INSTRUCTION_BYTES, Instruction, Machine, Shortcut } from './machine';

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
function interpretMany(machine: Machine, lanes: i32, first: i32, end: i32): void {
  const pitch = cell(0, machine.width);
  for (let offset = pitch * first, stop = pitch * end; offset < stop; offset += pitch) {
    for (let at = machine.code; at < machine.codeEnd; at += INSTRUCTION_BYTES) {
      inline.always(dispatch(changetype<Instruction>(at), offset, lanes));
    }
  }
}

/**
 * The same for one or two series, where a call and a trip through memory would cost far more than the arithmetic.
 * Common operations are done in line, and the newest value stays in a register.
 */
function interpretPair(machine: Machine, lanes: i32, first: i32, end: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const codeEnd = machine.codeEnd;
  const stop = pitch * end;
  let newest = splat(0);
  let newestAt: usize = 0;
  for (let at = code, offset = pitch * first; ; ) {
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
        const c = v128.load(instruction.operand(3).at(offset) & ~1);
        newest = inline.always(conditional(a, b, c));
        break;
      }
      default:
        inline.always(dispatch(instruction, offset, lanes));
        newest = v128.load(newestAt);
    }
    v128.store(newestAt, newest);
    if ((at += INSTRUCTION_BYTES) < codeEnd) continue;
    if ((offset += pitch) === stop) return;
    at = code;
  }
}

export function interpret(machine: Machine, lanes: i32, first: i32, end: i32): void {
  if (lanes <= 2) interpretPair(machine, lanes, first, end);
  else interpretMany(machine, lanes, first, end);
}
