// The whole program of a worker thread. The build bundles it into a string.
import { SCAN_TASK } from './io/csv/scan/scan-task.js';
import { DECODE_TASK } from './io/parquet/decode-task.js';
import { ENCODE_TASK } from './io/parquet/encode/encode-task.js';
import { SPELL_CSV_TASK } from './io/write/csv-task.js';
import { FIT_TASK } from './ops/forecast/fit-task.js';
import { CROSS_TASK } from './runtime/tasks/cross-task.js';
import { FILTER_TASK } from './runtime/tasks/filter-task.js';
import { SERIES_TASK } from './runtime/tasks/series-task.js';
import { SORT_TASK } from './runtime/tasks/sort-task.js';
import { WINDOW_TASK } from './runtime/tasks/window-task.js';
import { serveTasks } from './runtime/workers/serve.js';

serveTasks([
  SERIES_TASK,
  CROSS_TASK,
  FILTER_TASK,
  SORT_TASK,
  WINDOW_TASK,
  DECODE_TASK,
  ENCODE_TASK,
  SCAN_TASK,
  SPELL_CSV_TASK,
  FIT_TASK,
]);
