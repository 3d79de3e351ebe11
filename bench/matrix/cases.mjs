import { FUNCTIONS } from './functions.mjs';
import { OPERATIONS } from './operations.mjs';

/** Every case, by name. */
export const CASES = new Map([...FUNCTIONS, ...OPERATIONS].map((item) => [item.name, item]));
