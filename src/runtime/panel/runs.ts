import { allocate, type Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { ranksOf } from '../../data/ranks.js';
import { type IdPartition, type Panel, startsOf } from './panel.js';

/**
 * Takes `length` rows at consecutive times, of each of `repeats` neighbouring series. `first` counts the panel's distinct
 * times.
 */
type RunVisitor = (idPartition: number, series: number, first: number, length: number, repeats: number) => void;

/** A panel's rows as runs of consecutive times. */
export interface Runs {
  /** How many distinct times there are. */
  readonly times: number;
  /** Those times, ascending. */
  readonly calendar: Chunk;
  /** Visits the runs in order of id and time. */
  each(visit: RunVisitor): void;
}

/** The runs of a panel, whose segments may have different calendars. */
export function runsOf({ idPartitions, time }: Panel): Runs {
  const calendars = [...new Set(idPartitions.flatMap(({ parts }) => parts.map(({ segment }) => segment.calendar)))];
  const merged = calendars.length > 1 ? ranksOf(flatten(new Column(time.type, calendars))) : undefined;
  const offsets = startsOf(Int32Array.from(calendars, ({ values }) => values.length));

  const visitIdPartition = ({ ids, parts }: IdPartition, idPartition: number, visit: RunVisitor): void => {
    const maps = parts.map(({ segment }) => merged?.ranks.subarray(offsets[calendars.indexOf(segment.calendar)]));
    const held = { series: 0, first: 0, length: 0, repeats: 0 };
    const flush = (): void => {
      if (held.repeats > 0) visit(idPartition, held.series, held.first, held.length, held.repeats);
    };
    for (let series = 0, width = ids.values.length; series < width; series++) {
      for (let part = 0; part < parts.length; part++) {
        const { segment, starts, counts } = parts[part];
        const { timeIndexes } = segment;
        const map = maps[part];
        const end = starts[series] + counts[series];
        for (let row = starts[series], stop = end; row < end; row = stop) {
          // Time indexes only rise, so a run is consecutive if its two ends are as far apart as its rows.
          const shift = (map ? map[timeIndexes[row]] : timeIndexes[row]) - row;
          stop = (map ? map[timeIndexes[end - 1]] : timeIndexes[end - 1]) - (end - 1) === shift ? end : row + 1;
          while (stop < end && (map ? map[timeIndexes[stop]] : timeIndexes[stop]) - stop === shift) stop++;
          if (held.series + held.repeats !== series || held.first !== row + shift || held.length !== stop - row) {
            flush();
            held.series = series;
            held.first = row + shift;
            held.length = stop - row;
            held.repeats = 0;
          }
          held.repeats++;
        }
      }
    }
    flush();
  };
  const calendar = merged?.distinct ?? calendars[0] ?? { values: allocate(time.type, 0) };
  return {
    times: calendar.values.length,
    calendar,
    each(visit) {
      for (const [index, idPartition] of idPartitions.entries()) visitIdPartition(idPartition, index, visit);
    },
  };
}
