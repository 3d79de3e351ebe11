/** How tightly each infix operator binds. All are left-associative, apart from `^`. */
export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  [['||'], ['&&'], ['==', '!=', '<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%'], [], ['^']].flatMap(
    (symbols, level) => symbols.map((symbol) => [symbol, level + 2] as const),
  ),
);

export const CONDITIONAL = 1;
export const COMPARISON = 4;
export const PREFIX = 7;

/** The operators that compare two cells. */
export const COMPARISONS: readonly string[] = ['==', '!=', '<', '<=', '>', '>='];
