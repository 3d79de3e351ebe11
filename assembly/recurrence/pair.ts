// The register machine for one or two series. There each instruction waits for the one before, and a trip through memory
// takes three times as long as the arithmetic. So the newest result stays in a register, and each shortcut has a case for
// each operand that can be that result. One jump finds the case: a second would cost as much as the trip.
import { cell } from '../drivers/call';
import { add, mul, ratio, sub } from '../math/lanes';
import { conditional, firstPresent, isAtMost, isBelow, largest, smallest } from '../math/logic';
import { Case, INSTRUCTION_BYTES, Instruction } from './instruction';
import { Machine } from './machine';

/** An instruction's result on the row at a byte offset, where `x` is the result of the one before. */
function evaluate(i: Instruction, x: v128, row: usize, lanes: i32): v128 {
  // biome-ignore format: A table, with a line for each case.
  switch (i.pairCase) {
    case Case.Plus: return add(i.a(row), i.b(row));
    case Case.PlusA: return add(x, i.b(row));
    case Case.PlusB: return add(i.a(row), x);
    case Case.Minus: return sub(i.a(row), i.b(row));
    case Case.MinusA: return sub(x, i.b(row));
    case Case.MinusB: return sub(i.a(row), x);
    case Case.Times: return mul(i.a(row), i.b(row));
    case Case.TimesA: return mul(x, i.b(row));
    case Case.TimesB: return mul(i.a(row), x);
    case Case.TimesPlus: return add(mul(i.a(row), i.b(row)), i.c(row));
    case Case.TimesPlusA: return add(mul(x, i.b(row)), i.c(row));
    case Case.TimesPlusB: return add(mul(i.a(row), x), i.c(row));
    case Case.TimesPlusC: return add(mul(i.a(row), i.b(row)), x);
    case Case.Divide: return inline.always(ratio(i.a(row), i.b(row)));
    case Case.DivideA: return inline.always(ratio(x, i.b(row)));
    case Case.DivideB: return inline.always(ratio(i.a(row), x));
    case Case.Least: return inline.always(smallest(i.a(row), i.b(row)));
    case Case.LeastA: return inline.always(smallest(x, i.b(row)));
    case Case.LeastB: return inline.always(smallest(i.a(row), x));
    case Case.Greatest: return inline.always(largest(i.a(row), i.b(row)));
    case Case.GreatestA: return inline.always(largest(x, i.b(row)));
    case Case.GreatestB: return inline.always(largest(i.a(row), x));
    case Case.Below: return isBelow(i.a(row), i.b(row));
    case Case.BelowA: return isBelow(x, i.b(row));
    case Case.BelowB: return isBelow(i.a(row), x);
    case Case.AtMost: return isAtMost(i.a(row), i.b(row));
    case Case.AtMostA: return isAtMost(x, i.b(row));
    case Case.AtMostB: return isAtMost(i.a(row), x);
    case Case.Coalesce: return firstPresent(i.a(row), i.b(row));
    case Case.CoalesceA: return firstPresent(x, i.b(row));
    case Case.CoalesceB: return firstPresent(i.a(row), x);
    case Case.IfElse: return inline.always(conditional(i.a(row), i.b(row), i.c(row)));
    case Case.IfElseA: return inline.always(conditional(x, i.b(row), i.c(row)));
    case Case.IfElseB: return inline.always(conditional(i.a(row), x, i.c(row)));
    case Case.IfElseC: return inline.always(conditional(i.a(row), i.b(row), x));
    case Case.Absolute: return f64x2.abs(i.a(row));
    case Case.AbsoluteA: return f64x2.abs(x);
    case Case.SquareRoot: return f64x2.sqrt(i.a(row));
    case Case.SquareRootA: return f64x2.sqrt(x);
  }
  i.call(row, lanes);
  return i.result(row);
}

/** Fills the states' tiles for one or two series, on the rows from `first` up to `end`. */
export function interpretPair(machine: Machine, lanes: i32, first: i32, end: i32): void {
  const pitch = cell(0, machine.width);
  const code = machine.code;
  const codeEnd = machine.codeEnd;
  let x = changetype<Instruction>(codeEnd - INSTRUCTION_BYTES).result(pitch * (first - 1));
  const stop = pitch * end;
  for (let at = code, row = pitch * first; ; ) {
    const instruction = changetype<Instruction>(at);
    x = inline.always(evaluate(instruction, x, row, lanes));
    v128.store(instruction.operand(0).at(row), x);
    if ((at += INSTRUCTION_BYTES) < codeEnd) continue;
    if ((row += pitch) === stop) return;
    at = code;
  }
}
