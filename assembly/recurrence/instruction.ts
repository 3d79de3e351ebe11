// biome-ignore-all lint/style/useLiteralEnumMembers: The cases follow the numbers of the shortcuts.
import { loadLanes } from '../math/lanes';
import { Shortcut } from '../math/shortcuts';

/** Where an operand is on a tile's first row, and a mask that is all ones if it moves down with the rows. */
@unmanaged
export class Operand {
  address!: usize;
  moves!: usize;

  @inline at(offset: usize): usize {
    return this.address + (offset & this.moves);
  }

  /** For a linear step, whose inputs stay in their columns: the values at two byte offsets. */
  @inline pair(first: usize, second: usize): v128 {
    return this.moves ? loadLanes(this.address + first, this.address + second) : v128.load(this.address);
  }
}

/** The cases of pair.ts: each shortcut, and the same where operand A, B or C is the result of the instruction before. */
// biome-ignore format: A table, with a line for each shortcut.
export enum Case {
  Plus = 4 * Shortcut.Plus, PlusA, PlusB,
  Minus = 4 * Shortcut.Minus, MinusA, MinusB,
  Times = 4 * Shortcut.Times, TimesA, TimesB,
  TimesPlus = 4 * Shortcut.TimesPlus, TimesPlusA, TimesPlusB, TimesPlusC,
  Divide = 4 * Shortcut.Divide, DivideA, DivideB,
  Least = 4 * Shortcut.Least, LeastA, LeastB,
  Greatest = 4 * Shortcut.Greatest, GreatestA, GreatestB,
  Below = 4 * Shortcut.Below, BelowA, BelowB,
  AtMost = 4 * Shortcut.AtMost, AtMostA, AtMostB,
  Coalesce = 4 * Shortcut.Coalesce, CoalesceA, CoalesceB,
  IfElse = 4 * Shortcut.IfElse, IfElseA, IfElseB, IfElseC,
  Absolute = 4 * Shortcut.Absolute, AbsoluteA,
  SquareRoot = 4 * Shortcut.SquareRoot, SquareRootA,
}

/** A row kernel's place in the function table, followed by its result and its three operands. */
@unmanaged
export class Instruction {
  kernel!: u32;
  /** Both are negative for a kernel that must be called. */
  shortcut!: Shortcut;
  pairCase!: Case;

  @inline operand(index: usize): Operand {
    return changetype<Operand>(changetype<usize>(this) + 12 + 8 * index);
  }

  /** The first two lanes of the result and of each operand, on the row at a byte offset. */
  @inline result(row: usize): v128 {
    return v128.load(this.operand(0).at(row));
  }

  @inline a(row: usize): v128 {
    return v128.load(this.operand(1).at(row));
  }

  @inline b(row: usize): v128 {
    return v128.load(this.operand(2).at(row));
  }

  @inline c(row: usize): v128 {
    return v128.load(this.operand(3).at(row));
  }

  @inline call(row: usize, lanes: i32): void {
    const out = this.operand(0).at(row);
    call_indirect<void>(
      this.kernel,
      out,
      this.operand(1).at(row),
      this.operand(2).at(row),
      this.operand(3).at(row),
      lanes,
    );
  }

  /** Chooses the case for when the newest result is at an address, and this runs on the row at a byte offset. */
  follow(newest: usize, row: usize): void {
    let which = 0;
    for (let index = 3; index > 0; index--) if (this.operand(index).at(row) === newest) which = index;
    this.pairCase = 4 * this.shortcut + which;
  }
}

export const INSTRUCTION_BYTES: usize = 44;
