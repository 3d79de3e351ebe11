import { useMemo } from 'preact/hooks';
import uPlot from 'uplot';
import { amountAxis, axis, Plot, type PlotOptions } from '../plot';
import { type Colours, faded } from '../theme';
import { BANDS, type barsOf, type Fan } from './distributions';

/** Bands lie on top of each other, so the narrow ones come out darker. */
export const BAND_OPACITY = 0.15;
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
const NO_POINTS = { show: false };

function fanOptions(onPeriod: (period: number) => void) {
  return (theme: Colours): PlotOptions => ({
    padding: [8, 0, 4, 20],
    scales: { x: { time: false }, y: { range: (_, _min, max) => [0, 1.05 * max || 1] } },
    cursor: { y: false, points: NO_POINTS, drag: { x: false } },
    axes: [axis(theme, { incrs: WHOLE_STEPS }), amountAxis(theme, { incrs: WHOLE_STEPS, space: 44 })],
    series: [
      {},
      ...BANDS.flatMap(() => [0, 0].map(() => ({ stroke: 'transparent', points: NO_POINTS }))),
      { stroke: theme.accent, width: 2, points: NO_POINTS },
      { stroke: theme.warm, width: 2, dash: [5, 4], points: NO_POINTS },
      { stroke: theme.warm, points: { show: true, size: 9, fill: theme.warm } },
    ],
    bands: BANDS.map((_, i) => ({ series: [2 * i + 1, 2 * i + 2], fill: faded(theme.accent, BAND_OPACITY) })),
    hooks: { setCursor: [({ cursor }) => typeof cursor.idx === 'number' && onPeriod(cursor.idx + 1)] },
  });
}

/** The bands around each forecast, with the stock line and a dot on the chosen period. Pointing chooses one. */
export function FanChart({ fan, period, onPeriod }: { fan: Fan; period: number; onPeriod: (period: number) => void }) {
  const options = useMemo(() => fanOptions(onPeriod), [onPeriod]);
  const dot = fan.periods.map((at, i) => (at === period ? fan.stock[i] : null));
  const data: uPlot.AlignedData = [[...fan.periods], ...fan.edges, fan.rates, fan.stock, dot];
  return <Plot label="A fan chart of demand in each week" options={options} data={data} />;
}

function barOptions(theme: Colours): PlotOptions {
  const bars = (fill: string) => ({
    fill,
    width: 0,
    points: NO_POINTS,
    paths: uPlot.paths.bars?.({ size: [0.82, 60], radius: 0.15 }),
  });
  const around = ({ data: [counts] }: uPlot, min: number, max: number): uPlot.Range.MinMax => {
    const margin = 0.6 * (counts[1] - counts[0]);
    return [min - margin, max + margin];
  };
  return {
    padding: [8, 0, 4, 20],
    scales: { x: { time: false, range: around }, y: { range: (_, _min, max) => [0, 1.08 * max] } },
    cursor: { show: false },
    axes: [
      axis(theme, { incrs: WHOLE_STEPS, grid: { show: false }, space: 80 }),
      amountAxis(theme, { values: (_, ticks) => ticks.map((chance) => `${Number((100 * chance).toFixed(1))}%`) }),
    ],
    series: [{}, bars(faded(theme.accent, 0.75)), bars(theme.warm)],
  };
}

/** The chance of each demand in one period, with those beyond the stock set apart. */
export function BarChart({ bars: { counts, chances }, stock }: { bars: ReturnType<typeof barsOf>; stock: number }) {
  const [met, short] = [true, false].map((side) =>
    chances.map((chance, i) => (counts[i] <= stock === side ? chance : null)),
  );
  return <Plot label="The chance of each demand in the chosen week" options={barOptions} data={[counts, met, short]} />;
}
