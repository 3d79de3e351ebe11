import { add, mul, ratio, sub } from './lanes';
import { conditional, firstPresent, isAtMost, isBelow, largest, smallest } from './logic';

/** The commonest row kernels, which an interpreter has in line, since a call costs more than they do. @host */
export enum Shortcut {
  Plus,
  Minus,
  Times,
  TimesPlus,
  Divide,
  Least,
  Greatest,
  Below,
  AtMost,
  Coalesce,
  IfElse,
  Absolute,
  SquareRoot,
}

/** What a shortcut makes of two vectors, and of a third at an address. */
export function evaluate(shortcut: Shortcut, a: v128, b: v128, c: usize): v128 {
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
      return isBelow(a, b);
    case Shortcut.AtMost:
      return isAtMost(a, b);
    case Shortcut.Coalesce:
      return firstPresent(a, b);
    case Shortcut.Absolute:
      return f64x2.abs(a);
    case Shortcut.SquareRoot:
      return f64x2.sqrt(a);
    default:
      return inline.always(conditional(a, b, v128.load(c)));
  }
}
