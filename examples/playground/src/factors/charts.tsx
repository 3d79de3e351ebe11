import { useMemo, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { moment, number, percent } from '../format';
import { amountAxis, axis, Plot, type PlotOptions } from '../plot';
import { aroundBars, barSeries, NO_POINTS, timePlot } from '../plot-parts';
import { type Colours, faded } from '../theme';

type Format = (value: number) => string;
type OnCursor = (row: number | undefined) => void;

interface Props {
  readonly title: string;
  readonly x: number[];
  readonly values: (number | null)[];
}

const labelled = (format: Format): uPlot.Axis => ({ values: (_, ticks) => ticks.map((tick) => format(tick)) });
const shortPercent: Format = (share) => `${Number((100 * share).toPrecision(6))}%`;

function lineOptions(theme: Colours, onCursor: OnCursor, isShare: boolean): PlotOptions {
  const common = timePlot(theme, onCursor, isShare ? labelled(shortPercent) : {});
  return {
    ...common,
    axes: [axis(theme, { space: 44, values: '{YYYY}', incrs: [365 * 86_400] }), common.axes[1]],
    series: [{}, { stroke: theme.accent, width: 1.25, points: NO_POINTS }],
  };
}

/** One measure over time, with its value under the pointer, or else its last. */
export function LineCard({ title, x, values, isShare = false }: Props & { isShare?: boolean }) {
  const [cursor, setCursor] = useState<number>();
  const options = useMemo(() => (theme: Colours) => lineOptions(theme, setCursor, isShare), [isShare]);
  const at =
    cursor ??
    Math.max(
      values.findLastIndex((value) => value !== null),
      0,
    );
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <p>
          <span class="muted">{moment(1000 * x[at], true)}</span> <b>{(isShare ? percent : number)(values[at])}</b>
        </p>
      </header>
      <Plot label={title} options={options} data={[x, values]} />
    </section>
  );
}

function bucketOptions(theme: Colours, onCursor: OnCursor): PlotOptions {
  const withZero = (_: uPlot, min: number, max: number) =>
    uPlot.rangeNum(Math.min(min, 0), Math.max(max, 0), 0.1, true);
  return {
    ...timePlot(theme, onCursor),
    scales: { x: { time: false, range: aroundBars }, y: { range: withZero } },
    axes: [axis(theme, { incrs: [1], space: 10, grid: { show: false } }), amountAxis(theme, labelled(shortPercent))],
    series: [{}, barSeries(faded(theme.accent, 0.85)), barSeries(theme.warm)],
  };
}

/** Each bucket's mean return, with gains and losses set apart. */
export function BucketCard({ title, x, values }: Props) {
  const [cursor, setCursor] = useState<number>();
  const options = useMemo(() => (theme: Colours) => bucketOptions(theme, setCursor), []);
  const at = Math.min(cursor ?? 0, x.length - 1);
  const [gains, losses] = [1, -1].map((sign) => values.map((value) => (Math.sign(value ?? 0) === sign ? value : null)));
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <p>
          <span class="muted">Bucket {x[at]}</span> <b>{percent(values[at], 2)}</b>
        </p>
      </header>
      <Plot label={title} options={options} data={[x, gains, losses]} />
    </section>
  );
}
