// A recurrence runs on tiles. A tile holds one column for several series and a range of rows, with the series side
// by side, so that one call of a row kernel advances them all and PREV(k) is just the address k rows up.

import { Call, cell } from '../drivers/call';
import { float } from '../drivers/cells';
import { mayHaveGap } from '../drivers/gaps';
import { integerFromWhole } from '../kernels/integer';
import { isMissing, splat } from '../math/lanes';
import { reserve } from '../scratch';
import { INSTRUCTION_BYTES, Instruction } from './instruction';

/** The most series that advance together, and the cells of a tile that stays in the first-level cache. */
const WIDTH = 32;
const CELLS = 2048;
/** A list of one column. */
const COLUMN = memory.data(4);

/** The start of the call's arguments, which src/plan/recurrence/encode.ts describes. @host */
@unmanaged
class RecurrenceHeader {
  depth!: f64;
  states!: f64;
  loads!: f64;
  registers!: f64;
  instructions!: f64;
  isLinear!: f64;
  output!: f64;
}

/** The doubles of state that each series of a call has. */
export function stateWordsOf(call: Call): i32 {
  const header = changetype<RecurrenceHeader>(call.args);
  return 1 + i32(header.states * header.depth);
}

/** The kinds of operand that are not tiles, which count from 0. @host */
enum OperandKind {
  Constant = -1,
  Integer = -2,
  Register = -3,
}

/** A recurrence on doubles gives doubles. One on integers gives the nearest double, or else the low 32 bits. @host */
export enum Output {
  Double,
  Nearest,
  Low,
}

/** A register that has a constant in every lane. */
function constantRow(value: f64, kind: OperandKind, width: i32): usize {
  const row = reserve(cell(0, width));
  for (let lane = 0; lane < width; lane += 2) v128.store(cell(row, lane), splat(value));
  if (kind === OperandKind.Integer) integerFromWhole(row, row, row, row, width);
  return row;
}

/** A program, laid out in memory for one call. */
@unmanaged
export class Machine {
  /** The rows that take initial values, which is also how far back PREV reaches. */
  depth!: i32;
  states!: i32;
  loads!: i32;
  output!: Output;
  isLinear!: bool;
  /** Whether a result was missing in the last tile. */
  hadGap!: bool;
  /** Series in a tile, and rows in it apart from the `depth` earlier ones. */
  width!: i32;
  height!: i32;
  tiles!: usize;
  /** In the arguments: the input of each load, and each state's initial values. */
  loaded!: usize;
  initial!: usize;
  code!: usize;
  codeEnd!: usize;

  static assemble(call: Call): Machine {
    const header = changetype<RecurrenceHeader>(call.args);
    const machine = changetype<Machine>(reserve(offsetof<Machine>()));
    const depth = (machine.depth = i32(header.depth));
    const states = (machine.states = i32(header.states));
    const loads = (machine.loads = i32(header.loads));
    const width = (machine.width = call.groups <= 2 ? 2 : min(WIDTH, (call.groups + 7) & ~7));
    machine.output = i32(header.output);
    machine.isLinear = header.isLinear !== 0;
    machine.hadGap = false;
    machine.height = max(depth, min(CELLS / width, call.longest()));
    machine.loaded = call.args + offsetof<RecurrenceHeader>();
    machine.initial = cell(machine.loaded, loads);
    machine.tiles = reserve(cell(0, (states + loads) * (depth + machine.height) * width));
    const registers = reserve(cell(0, i32(header.registers) * width));

    const count = usize(header.instructions);
    let from = cell(machine.initial, 2 * states * depth);
    let to = (machine.code = reserve(INSTRUCTION_BYTES * count));
    for (machine.codeEnd = to + INSTRUCTION_BYTES * count; to < machine.codeEnd; to += INSTRUCTION_BYTES) {
      const instruction = changetype<Instruction>(to);
      instruction.kernel = u32(load<f64>(from));
      instruction.shortcut = i32(load<f64>(from, 8));
      from += 16;
      for (let i: usize = 0; i < 4; i++, from += 16) {
        const operand = instruction.operand(i);
        const place = i32(load<f64>(from));
        const value = load<f64>(from, 8);
        if (place >= states && machine.isLinear) operand.address = machine.columnOf(call, place - states);
        else if (place >= 0) operand.address = machine.rowOf(place, -i32(value));
        else if (place === OperandKind.Register) operand.address = cell(registers, i32(value) * width);
        else operand.address = constantRow(value, place, width);
        operand.moves = usize(-i32(place >= 0));
      }
    }
    machine.choosePairCases();
    return machine;
  }

  /** The first instruction follows the last one of the row above. */
  choosePairCases(): void {
    let before = this.codeEnd - INSTRUCTION_BYTES;
    for (let at = this.code; at < this.codeEnd; before = at, at += INSTRUCTION_BYTES) {
      const newest = changetype<Instruction>(before).operand(0).address;
      changetype<Instruction>(at).follow(newest, at === this.code ? cell(0, this.width) : 0);
    }
  }

  /** The bits of a missing value of the recurrence's type. */
  @inline missing(): i64 {
    return this.output === Output.Double ? reinterpret<i64>(NaN) : i64.MIN_VALUE;
  }

  /** False if no state is missing on the first `rows` rows, in any lane, idle ones included. It reads each tile in order. */
  mayMiss(rows: i32): bool {
    let found = this.output !== Output.Double;
    for (let state = 0; state < this.states && !found; state++) {
      store<usize>(COLUMN, this.rowOf(state, 0));
      found = mayHaveGap(COLUMN, 1, 0, rows * this.width);
    }
    return found;
  }

  /** The mask of a pair of lanes in which some state is missing on one of the rows from `first` up to `end`. */
  @inline missingLanes(lane: i32, first: i32, end: i32): v128 {
    const pitch = cell(0, this.width);
    const isDouble = this.output === Output.Double;
    let mask = splat(0);
    for (let state = 0; state < this.states; state++) {
      for (let at = cell(this.rowOf(state, first), lane), stop = this.rowOf(state, end); at < stop; at += pitch) {
        mask = v128.or(mask, isDouble ? isMissing(v128.load(at)) : i64x2.eq(v128.load(at), i64x2.splat(i64.MIN_VALUE)));
      }
    }
    return mask;
  }

  /** Moves a series' history down over a row that came out missing, so that PREV looks past that row. */
  carryOver(lane: i32, row: i32): void {
    const pitch = cell(0, this.width);
    for (let state = 0; state < this.states; state++) {
      let at = cell(this.rowOf(state, row), lane);
      for (let left = this.depth; left > 0; left--, at -= pitch) store<i64>(at, load<i64>(at - pitch));
    }
  }

  columnOf(call: Call, loaded: i32): usize {
    return call.input(i32(float(this.loaded, loaded)));
  }

  /** The address of a row in a tile. The states' tiles come first, and then those of the loaded inputs. */
  @inline rowOf(tile: i32, row: i32): usize {
    return cell(this.tiles, (tile * (this.depth + this.height) + this.depth + row) * this.width);
  }
}
