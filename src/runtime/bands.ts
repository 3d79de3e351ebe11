import type { Stage } from '../plan/stages.js';
import { type Panel, rowsOf, total } from './panel/panel.js';
import { cutByTime, type TimeCut } from './panel/time-partitions.js';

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

/** The rows that each series has in all the fragments of a table. */
function seriesRows(counts: Int32Array, series: number): Int32Array {
  const rows = new Int32Array(series);
  for (let at = 0; at < counts.length; at += series) for (let i = 0; i < series; i++) rows[i] += counts[at + i];
  return rows;
}

/** Cuts the work of some stages by time, into as many bands as it allows, up to `most`. */
export function bandsOf(panel: Panel, stages: readonly Stage[], threads: number, most: number): Band[] {
  if (stages.length === 1) return [{ timePartitions: [], runTables: [], firstTime: 0 }];
  const wanted = Math.min(most, affordableBands(panel, stages)) || 1;
  const cut = cutByTime(panel, timePartitionCount(panel, stages, threads, wanted));
  if (wanted === 1) return [{ ...cut, firstTime: 0 }];

  const all = cut.timePartitions;
  const series = panel.idPartitions.map(({ ids }) => ids.values.length);
  const bands: Band[] = [];
  for (let first = 0, size = Math.ceil(all.length / wanted); first < all.length; first += size) {
    const runTables = cut.runTables.map(({ starts, counts }, index) => {
      const range = [first * series[index], (first + size) * series[index]];
      return { starts: starts.slice(...range), counts: counts.slice(...range) };
    });
    const rows = runTables.map(({ counts }, index) => {
      const last = bands.at(-1)?.rows?.[index];
      const before = last?.before.map((rows, i) => rows + last.lengths[i]) ?? new Int32Array(series[index]);
      return { before, lengths: seriesRows(counts, series[index]) };
    });
    const firstTime = total(all.slice(0, first).map(({ times }) => times));
    bands.push({ timePartitions: all.slice(first, first + size), runTables, firstTime, rows });
  }
  return bands;
}
