/** The most characters in one formula. That leaves room for a list of some 50,000 ids. */
export const MAX_LENGTH = 1_000_000;
/** The most levels in a formula's tree, counting each operator of a chain and the insides of composed functions. */
export const MAX_DEPTH = 500;
/** The most calls that one query may expand to. */
export const MAX_CALLS = 100_000;
/** The most initial values of a recurrence, and so the furthest that PREV reaches. */
export const MAX_INITIAL_VALUES = 1000;
/** The most states of a recurrence, and the most operations in its steps that depend on PREV. */
export const MAX_STATES = 100;
export const MAX_LOOPED = 3000;
/** The longest window or lag, in rows. */
export const MAX_WINDOW = 1_000_000;
