import type { Stage } from '../plan/stages.js';
import { type Panel, rowsOf, total } from './panel/panel.js';
import { cutByTime, type TimeCut } from './panel/time-partitions.js';
import type { RunTable } from './tasks/fragments.js';

/** Consecutive time partitions, which go through all stages before the next ones start. They need an exchange only for themselves. */
export interface Band extends TimeCut {
  /** How many distinct times come before it. */
  readonly firstTime: number;
  /** For each id partition, the rows that each series has before the band, and in it. Absent if it is the only band. */
  readonly rows?: readonly { readonly before: Int32Array; readonly lengths: Int32Array }[];
}

/** The values that a time partition should hold, so that it stays in the last level of cache. */
const TIME_PARTITION_VALUES = 1 << 20;
const MOST_TIME_PARTITIONS = 32;
const MOST_BANDS = 16;
/** The rows that a series should have in a band, to repay the calls that copy them. */
const LEAST_RUN = 256;

/** Series resume from their state in each band, so their rows there must outweigh it. Some cannot resume at all. */
function affordableBands(panel: Panel, stages: readonly Stage[]): number {
  const series = total(panel.idPartitions.map(({ ids }) => ids.values.length));
  const needs = stages.flatMap(({ by, program }) => (by === 'id' ? [program.leastRows, program.stateSize] : []));
  return Math.min(Math.floor(rowsOf(panel) / series / Math.max(LEAST_RUN, ...needs)), MOST_BANDS);
}

function timePartitionCount(panel: Panel, stages: readonly Stage[], threads: number, bands: number): number {
  const width = Math.max(1, ...stages.map(({ by, program }) => (by === 'time' ? program.registers : 0)));
  const forCache = 2 ** Math.ceil(Math.log2(1 + (rowsOf(panel) * width) / TIME_PARTITION_VALUES));
  return bands * Math.max(Math.ceil(Math.min(forCache, MOST_TIME_PARTITIONS) / bands), threads > 1 ? 4 * threads : 1);
}

/** The rows that each series has in some fragments of a table. */
function seriesRows({ counts, stride }: RunTable, first: number, end: number): Int32Array {
  const rows = new Int32Array(counts.length / stride);
  for (let series = 0; series < rows.length; series++)
    for (let at = series * stride + first; at < series * stride + end; at++) rows[series] += counts[at];
  return rows;
}

/** Cuts the work of some stages by time, into as many bands as it allows, up to `most`. */
export function bandsOf(panel: Panel, stages: readonly Stage[], threads: number, most: number): Band[] {
  if (stages.length === 1) return [{ timePartitions: [], runTables: [], firstTime: 0 }];
  const wanted = Math.min(most, affordableBands(panel, stages)) || 1;
  const cut = cutByTime(panel, timePartitionCount(panel, stages, threads, wanted));
  if (wanted === 1) return [{ ...cut, firstTime: 0 }];

  const all = cut.timePartitions;
  const bands: Band[] = [];
  for (let first = 0, size = Math.ceil(all.length / wanted); first < all.length; first += size) {
    const end = Math.min(first + size, all.length);
    const rows = cut.runTables.map((table, index) => {
      const [lengths, last] = [seriesRows(table, first, end), bands.at(-1)?.rows?.[index]];
      return {
        before: last?.before.map((rows, i) => rows + last.lengths[i]) ?? new Int32Array(lengths.length),
        lengths,
      };
    });
    bands.push({
      timePartitions: all.slice(first, end),
      runTables: cut.runTables.map((table) => ({ ...table, firstFragment: first })),
      firstTime: total(all.slice(0, first).map(({ times }) => times)),
      rows,
    });
  }
  return bands;
}
