import type { Declaration } from '../expr/declaration.js';
import { FunctionTable } from '../expr/function-table.js';
import { AVERAGES } from './averages.js';
import { CROSS_SECTIONS } from './cross-sections.js';
import { MOMENTUM } from './momentum.js';
import { OPERATORS } from './operators.js';
import { ROW_WISE } from './row-wise.js';
import { SHIFTS } from './shifts.js';

/** Every function that comes with the library, in the order of the reference page. */
export const DECLARATIONS: readonly Declaration[] = [
  ...CROSS_SECTIONS,
  ...SHIFTS,
  ...AVERAGES,
  ...MOMENTUM,
  ...ROW_WISE,
  ...OPERATORS,
];

/** The same, by name. */
export const BUILT_INS: FunctionTable = new FunctionTable(DECLARATIONS);
