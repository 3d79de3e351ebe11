import type { Declaration } from '../expr/declaration.js';
import { ADAPTIVE_AVERAGES } from './adaptive-averages.js';
import { AVERAGES } from './averages.js';
import { BANDS } from './bands.js';
import { GAP_PATTERNS } from './candles/gap-patterns.js';
import { CANDLE_PAIRS } from './candles/pairs.js';
import { CANDLE_RUNS } from './candles/runs.js';
import { SINGLE_CANDLES } from './candles/single-candles.js';
import { STARS } from './candles/stars.js';
import { CANDLE_TURNS } from './candles/turns.js';
import { CHANGES } from './changes.js';
import { CONVERGENCE } from './convergence.js';
import { CROSS_SECTIONS } from './cross-sections.js';
import { CYCLES } from './cycles.js';
import { DISTRIBUTIONS } from './distributions.js';
import { FILTERS } from './filters.js';
import { FORECASTERS } from './forecasters.js';
import { MOMENTUM } from './momentum.js';
import { OPERATORS } from './operators.js';
import { PARTS } from './parts.js';
import { POWERS } from './powers.js';
import { PRICES } from './prices.js';
import { RECURRENCES } from './recurrences.js';
import { ROW_WISE } from './row-wise.js';
import { SHIFTS } from './shifts.js';
import { SIGNALS } from './signals.js';
import { STATISTICS } from './statistics.js';
import { STOCHASTICS } from './stochastics.js';
import { STOPS } from './stops.js';
import { TREND } from './trend.js';
import { TRIGONOMETRY } from './trigonometry.js';
import { VOLATILITY } from './volatility.js';
import { VOLUME } from './volume.js';
import { WINDOWS } from './windows.js';

/** The functions that run on kernels alone, which are all that quantframe/arrays needs. */
export const NUMERIC_FUNCTIONS: readonly Declaration[] = [
  ...CROSS_SECTIONS,
  ...SHIFTS,
  ...SIGNALS,
  ...WINDOWS,
  ...STATISTICS,
  ...PRICES,
  ...AVERAGES,
  ...ADAPTIVE_AVERAGES,
  ...BANDS,
  ...MOMENTUM,
  ...STOCHASTICS,
  ...CONVERGENCE,
  ...CHANGES,
  ...TREND,
  ...STOPS,
  ...VOLATILITY,
  ...VOLUME,
  ...CYCLES,
  ...FILTERS,
  ...SINGLE_CANDLES,
  ...CANDLE_PAIRS,
  ...STARS,
  ...CANDLE_RUNS,
  ...GAP_PATTERNS,
  ...CANDLE_TURNS,
  ...RECURRENCES,
  ...ROW_WISE,
  ...POWERS,
  ...TRIGONOMETRY,
  ...DISTRIBUTIONS,
  ...FORECASTERS,
  ...OPERATORS,
  ...PARTS,
];
