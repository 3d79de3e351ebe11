// The register machine. It fills the states' tiles, for the first `lanes` series and the rows from `first` up to `end`.
import { cell } from '../drivers/call';
import { evaluate, Shortcut } from '../math/shortcuts';
import { INSTRUCTION_BYTES, Instruction } from './instruction';
import { Machine } from './machine';
import { interpretPair } from './pair';

/** Runs a shortcut on `bytes` of a row, eight lanes a trip. */
function acrossLanes(shortcut: Shortcut, instruction: Instruction, row: usize, bytes: usize): void {
  let out = instruction.operand(0).at(row);
  let a = instruction.operand(1).at(row);
  let b = instruction.operand(2).at(row);
  let c = instruction.operand(3).at(row);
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
  const code = machine.code;
  const codeEnd = machine.codeEnd;
  for (let offset = pitch * first, stop = pitch * end; offset < stop; offset += pitch) {
    for (let at = code; at < codeEnd; at += INSTRUCTION_BYTES) {
      const instruction = changetype<Instruction>(at);
      // biome-ignore format: A table, with a line for each shortcut.
      switch (instruction.shortcut) {
        case Shortcut.Plus: inline.always(acrossLanes(Shortcut.Plus, instruction, offset, bytes)); break;
        case Shortcut.Minus: inline.always(acrossLanes(Shortcut.Minus, instruction, offset, bytes)); break;
        case Shortcut.Times: inline.always(acrossLanes(Shortcut.Times, instruction, offset, bytes)); break;
        case Shortcut.TimesPlus: inline.always(acrossLanes(Shortcut.TimesPlus, instruction, offset, bytes)); break;
        case Shortcut.Divide: inline.always(acrossLanes(Shortcut.Divide, instruction, offset, bytes)); break;
        case Shortcut.Least: inline.always(acrossLanes(Shortcut.Least, instruction, offset, bytes)); break;
        case Shortcut.Greatest: inline.always(acrossLanes(Shortcut.Greatest, instruction, offset, bytes)); break;
        case Shortcut.Below: inline.always(acrossLanes(Shortcut.Below, instruction, offset, bytes)); break;
        case Shortcut.AtMost: inline.always(acrossLanes(Shortcut.AtMost, instruction, offset, bytes)); break;
        case Shortcut.Coalesce: inline.always(acrossLanes(Shortcut.Coalesce, instruction, offset, bytes)); break;
        case Shortcut.IfElse: inline.always(acrossLanes(Shortcut.IfElse, instruction, offset, bytes)); break;
        case Shortcut.Absolute: inline.always(acrossLanes(Shortcut.Absolute, instruction, offset, bytes)); break;
        case Shortcut.SquareRoot: inline.always(acrossLanes(Shortcut.SquareRoot, instruction, offset, bytes)); break;
        default: instruction.call(offset, lanes);
      }
    }
  }
}

export function interpret(machine: Machine, lanes: i32, first: i32, end: i32): void {
  if (lanes <= 2) interpretPair(machine, lanes, first, end);
  else interpretMany(machine, lanes, first, end);
}
