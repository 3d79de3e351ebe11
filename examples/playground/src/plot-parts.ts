import uPlot from 'uplot';
import { amountAxis, axis, type PlotOptions } from './plot';
import type { Colours } from './theme';

/** For a series that is only a line. */
export const NO_POINTS = { show: false };

/** For ticks at least so many seconds apart, their label. */
const TIME_LABELS: uPlot.Axis.TimeValuesConfig = [
  [365 * 86_400, '{YYYY}'],
  [86_400, '{MMM} {D}'],
  [1, '{HH}:{mm}'],
];

/** What the charts of times in seconds share. `onCursor` hears of the row under the pointer. */
export function timePlot(theme: Colours, onCursor: (row: number | undefined) => void, amounts: uPlot.Axis = {}) {
  return {
    tzDate: (seconds) => uPlot.tzDate(new Date(1000 * seconds), 'Etc/UTC'),
    padding: [8, 0, 4, 20],
    cursor: { y: false, points: NO_POINTS, drag: { x: false } },
    axes: [axis(theme, { space: 64, values: TIME_LABELS }), amountAxis(theme, amounts)],
    hooks: { setCursor: [({ cursor }) => onCursor(cursor.idx ?? undefined)] },
  } satisfies Partial<PlotOptions>;
}

/** A range of x with room at each end for a bar. */
export function aroundBars({ data: [x] }: uPlot, min: number, max: number): uPlot.Range.MinMax {
  const margin = 0.6 * (x[1] - x[0]);
  return [min - margin, max + margin];
}

/** A series of bars from zero. */
export function barSeries(fill: string): uPlot.Series {
  return { fill, width: 0, points: NO_POINTS, paths: uPlot.paths.bars?.({ size: [0.82, 60], radius: 0.15 }) };
}
