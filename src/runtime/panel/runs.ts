import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { ranksOf } from '../../data/ranks.js';
import { type Block, type Panel, startsOf } from './panel.js';

/** Takes `length` rows of a series that are at consecutive times. `first` counts the panel's distinct times. */
type RunVisitor = (block: number, series: number, first: number, length: number) => void;

/** A panel's rows as runs of consecutive times. */
export interface Runs {
  /** How many distinct times there are. */
  readonly times: number;
  /** Visits the runs in order of id and time. */
  each(visit: RunVisitor): void;
}

/** The runs of a panel, whose segments may have different calendars. */
export function runsOf({ blocks, time }: Panel): Runs {
  const calendars = [...new Set(blocks.flatMap(({ parts }) => parts.map(({ segment }) => segment.calendar)))];
  const merged = calendars.length > 1 ? ranksOf(flatten(new Column(time.type, calendars))) : undefined;
  const offsets = startsOf(Int32Array.from(calendars, ({ values }) => values.length));

  const visitBlock = ({ ids, parts }: Block, block: number, visit: RunVisitor): void => {
    const maps = parts.map(({ segment }) => merged?.ranks.subarray(offsets[calendars.indexOf(segment.calendar)]));
    for (let series = 0; series < ids.values.length; series++) {
      for (let part = 0; part < parts.length; part++) {
        const { segment, starts, counts } = parts[part];
        const [{ ticks }, map] = [segment, maps[part]];
        const end = starts[series] + counts[series];
        for (let row = starts[series], stop = end; row < end; row = stop) {
          // Ticks only rise, so a run is consecutive if its two ends are as far apart as its rows.
          const shift = (map ? map[ticks[row]] : ticks[row]) - row;
          stop = (map ? map[ticks[end - 1]] : ticks[end - 1]) - (end - 1) === shift ? end : row + 1;
          while (stop < end && (map ? map[ticks[stop]] : ticks[stop]) - stop === shift) stop++;
          visit(block, series, row + shift, stop - row);
        }
      }
    }
  };
  return {
    times: (merged?.distinct ?? calendars[0])?.values.length ?? 0,
    each(visit) {
      for (const [index, block] of blocks.entries()) visitBlock(block, index, visit);
    },
  };
}
