// The register machine. It fills the states' tiles, for the first `lanes` series and the rows from `first` up to `end`.
import { cell } from '../drivers/call';
import { add, choose, isMissing, mul, ratio, splat, sub } from '../math/lanes';
import { conditional, largest, smallest, verdict } from '../math/logic';
import { INSTRUCTION_BYTES, Instruction, Machine, Shortcut } from './machine';

/** What a shortcut makes of two vectors, and of a third at an address. */
function evaluate(shortcut: Shortcut, a: v128, b: v128, c: usize): v128 {
  switch (shortcut) {
    case Shortcut.Plus:
      return add(a, b);
    case Shortcut.Minus:
      return sub(a, b);
    case Shortcut.Times:
      return mul(a, b);
    case Shortcut.TimesPlus:
      return add(mul(a, b), v128.load(c));
    case Shortcut.Divide:
      return inline.always(ratio(a, b));
    case Shortcut.Least:
      return inline.always(smallest(a, b));
    case Shortcut.Greatest:
      return inline.always(largest(a, b));
    case Shortcut.Below:
      return inline.always(verdict(f64x2.lt(a, b), a, b));
    case Shortcut.AtMost:
      return inline.always(verdict(f64x2.le(a, b), a, b));
    case Shortcut.Coalesce:
      return choose(isMissing(a), b, a);
    default:
      return inline.always(conditional(a, b, v128.load(c)));
  }
}

/** Runs a shortcut on `bytes` of a row, eight lanes a trip. */
function acrossLanes(shortcut: Shortcut, out: usize, a: usize, b: usize, c: usize, bytes: usize): void {
  for (const end = out + bytes; out < end; out += 64, a += 64, b += 64, c += 64) {
    v128.store(out, inline.always(evaluate(shortcut, v128.load(a), v128.load(b), c)));
    v128.store(out, inline.always(evaluate(shortcut, v128.load(a, 16), v128.load(b, 16), c + 16)), 16);
    v128.store(out, inline.always(evaluate(shortcut, v128.load(a, 32), v128.load(b, 32), c + 32)), 32);
    v128.store(out, inline.always(evaluate(shortcut, v128.load(a, 48), v128.load(b, 48), c + 48)), 48);
  }
}

/** Takes each instruction across all lanes. Each case has a constant shortcut, so its loop is compiled for that alone. */
function interpretMany(machine: Machine, lanes: i32, first: i32, end: i32): void {
  const pitch = cell(0, machine.width);
  const bytes = cell(0, lanes);
  for (let offset = pitch * first, stop = pitch * end; offset < stop; offset += pitch) {
    for (let at = machine.code; at < machine.codeEnd; at += INSTRUCTION_BYTES) {
      const instruction = changetype<Instruction>(at);
      const out = instruction.operand(0).at(offset);
      const a = instruction.operand(1).at(offset);
      const b = instruction.operand(2).at(offset);
      const c = instruction.operand(3).at(offset);
      // biome-ignore format: A table, with a line for each shortcut.
      switch (instruction.shortcut) {
        case Shortcut.Plus: inline.always(acrossLanes(Shortcut.Plus, out, a, b, c, bytes)); break;
        case Shortcut.Minus: inline.always(acrossLanes(Shortcut.Minus, out, a, b, c, bytes)); break;
        case Shortcut.Times: inline.always(acrossLanes(Shortcut.Times, out, a, b, c, bytes)); break;
        case Shortcut.TimesPlus: inline.always(acrossLanes(Shortcut.TimesPlus, out, a, b, c, bytes)); break;
        case Shortcut.Divide: inline.always(acrossLanes(Shortcut.Divide, out, a, b, c, bytes)); break;
        case Shortcut.Least: inline.always(acrossLanes(Shortcut.Least, out, a, b, c, bytes)); break;
        case Shortcut.Greatest: inline.always(acrossLanes(Shortcut.Greatest, out, a, b, c, bytes)); break;
        case Shortcut.Below: inline.always(acrossLanes(Shortcut.Below, out, a, b, c, bytes)); break;
        case Shortcut.AtMost: inline.always(acrossLanes(Shortcut.AtMost, out, a, b, c, bytes)); break;
        case Shortcut.Coalesce: inline.always(acrossLanes(Shortcut.Coalesce, out, a, b, c, bytes)); break;
        case Shortcut.IfElse: inline.always(acrossLanes(Shortcut.IfElse, out, a, b, c, bytes)); break;
        default: call_indirect<void>(instruction.kernel, out, a, b, c, lanes);
      }
    }
  }
}

/** The same for one or two series, where a trip through memory costs more than the arithmetic, so the newest value stays in a register. */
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
    const atC = instruction.operand(3).at(offset);
    const a = atA === newestAt ? newest : v128.load(atA);
    const b = atB === newestAt ? newest : v128.load(atB);
    newestAt = instruction.operand(0).at(offset);
    const shortcut = instruction.shortcut;
    if (shortcut >= 0) newest = inline.always(evaluate(shortcut, a, b, atC));
    else {
      call_indirect<void>(instruction.kernel, newestAt, atA, atB, atC, lanes);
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
