import { useMemo, useState } from 'preact/hooks';
import type uPlot from 'uplot';
import { count, percent } from '../format';
import { amountAxis, axis, Plot, type PlotOptions } from '../plot';
import { aroundBars, barSeries, NO_POINTS } from '../plot-parts';
import { type Colours, faded } from '../theme';
import { BANDS, type barsOf, type Fan } from './distributions';

/** Bands lie on top of each other, so the narrow ones come out darker. */
export const BAND_OPACITY = 0.15;
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));

function fanOptions(onPeriod: (period: number) => void) {
  return (theme: Colours): PlotOptions => ({
    padding: [8, 0, 4, 20],
    scales: { x: { time: false }, y: { range: (_, _min, max) => [0, 1.05 * max || 1] } },
    cursor: { y: false, points: NO_POINTS, drag: { x: false } },
    axes: [axis(theme, { incrs: WHOLE_STEPS }), amountAxis(theme, { incrs: WHOLE_STEPS, space: 44 })],
    series: [
      {},
      ...BANDS.flatMap(() => [0, 0].map(() => ({ stroke: 'transparent', points: NO_POINTS }))),
      { stroke: theme.accent, width: 2, points: { size: 5, fill: theme.accent, space: 6 } },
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
  const withGaps = (line: ArrayLike<number | null>) => Array.from(line, (y) => (Number.isNaN(y) ? null : y));
  const data: uPlot.AlignedData = [[...fan.periods], ...[...fan.edges, fan.rates, fan.stock, dot].map(withGaps)];
  return <Plot label="A fan chart of demand in each week" options={options} data={data} />;
}

function barOptions(theme: Colours, onBar: (bar: number | undefined) => void): PlotOptions {
  return {
    padding: [8, 0, 4, 20],
    scales: { x: { time: false, range: aroundBars }, y: { range: (_, _min, max) => [0, 1.08 * max] } },
    cursor: { y: false, points: NO_POINTS, drag: { x: false } },
    hooks: { setCursor: [({ cursor }) => onBar(cursor.idx ?? undefined)] },
    axes: [
      axis(theme, { incrs: WHOLE_STEPS, grid: { show: false }, space: 80 }),
      amountAxis(theme, { values: (_, ticks) => ticks.map((chance) => `${Number((100 * chance).toFixed(1))}%`) }),
    ],
    series: [{}, barSeries(faded(theme.accent, 0.75)), barSeries(theme.warm)],
  };
}

/** The chance of each demand in one period, with those beyond the stock set apart. Pointing gives a bar's figures. */
export function BarChart({ bars, stock }: { bars: ReturnType<typeof barsOf>; stock: number }) {
  const { counts, chances, width } = bars;
  const [cursor, setCursor] = useState<number>();
  const options = useMemo(() => (theme: Colours) => barOptions(theme, setCursor), []);
  const [met, short] = [true, false].map((side) =>
    chances.map((chance, i) => (counts[i] <= stock === side ? chance : null)),
  );
  const at = Math.min(cursor ?? chances.indexOf(Math.max(...chances)), counts.length - 1);
  const from = width > 1 ? `${count(counts[at] - width + 1)} to ` : '';
  return (
    <>
      <Plot label="The chance of each demand in the chosen week" options={options} data={[counts, met, short]} />
      <footer class="muted">
        A demand of {from}
        {count(counts[at])} has a chance of {percent(chances[at])}.
      </footer>
    </>
  );
}
