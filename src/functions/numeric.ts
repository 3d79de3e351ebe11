import type { Declaration } from '../expr/declaration.js';
import { AVERAGES } from './averages.js';
import { CROSS_SECTIONS } from './cross-sections.js';
import { MOMENTUM } from './momentum.js';
import { OPERATORS } from './operators.js';
import { POISSON } from './poisson.js';
import { POWERS } from './powers.js';
import { RECURRENCES } from './recurrences.js';
import { ROW_WISE } from './row-wise.js';
import { SHIFTS } from './shifts.js';
import { STATISTICS } from './statistics.js';
import { TREND } from './trend.js';
import { VOLATILITY } from './volatility.js';
import { VOLUME } from './volume.js';
import { WINDOWS } from './windows.js';

/** The functions that run on kernels alone, which are all that quantframe/arrays needs. */
export const NUMERIC_FUNCTIONS: readonly Declaration[] = [
  ...CROSS_SECTIONS,
  ...SHIFTS,
  ...WINDOWS,
  ...STATISTICS,
  ...AVERAGES,
  ...MOMENTUM,
  ...TREND,
  ...VOLATILITY,
  ...VOLUME,
  ...RECURRENCES,
  ...ROW_WISE,
  ...POWERS,
  ...POISSON,
  ...OPERATORS,
];
