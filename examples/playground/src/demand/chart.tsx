import { useMemo, useRef, useState } from 'preact/hooks';
import type uPlot from 'uplot';
import { moment, number } from '../format';
import { Plot, type PlotOptions } from '../plot';
import { NO_POINTS, timePlot } from '../plot-parts';
import { type Colours, faded, LABEL_FONT } from '../theme';
import { useSize } from '../use-size';

const BAND_OPACITY = 0.18;
/** The least width of a day, in pixels. */
const DAY_WIDTH = 8;

/** Marks where the backtest ends and the last `horizon` days, the forecast, begin. */
function drawToday(plot: uPlot, theme: Colours, horizon: number): void {
  const { ctx, bbox, data } = plot;
  const [first, second] = [horizon + 1, horizon].map((back) => data[0][data[0].length - back]);
  const x = plot.valToPos((first + second) / 2, 'x', true);
  ctx.save();
  ctx.fillStyle = faded(theme.muted, 0.1);
  ctx.fillRect(x, bbox.top, bbox.left + bbox.width - x, bbox.height);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(ctx, { fillStyle: theme.muted, font: LABEL_FONT, textBaseline: 'top' });
  for (const [words, textAlign, gap] of [['Backtest', 'right', -8] as const, ['Forecast', 'left', 8] as const]) {
    ctx.textAlign = textAlign;
    ctx.fillText(words, x / devicePixelRatio + gap, bbox.top / devicePixelRatio + 5);
  }
  ctx.restore();
}

function demandOptions(theme: Colours, horizon: number, onCursor: (row: number | undefined) => void): PlotOptions {
  const common = timePlot(theme, onCursor, { space: 44 });
  const dots = (colour: string, size: number) => ({
    paths: () => null,
    points: { show: true, size, width: 0, fill: colour },
  });
  return {
    ...common,
    scales: { y: { range: (_, _min, max) => [0, 1.12 * max] } },
    series: [
      {},
      ...Array.from({ length: 4 }, () => ({ stroke: 'transparent', points: NO_POINTS })),
      { stroke: theme.accent, width: 1.5, points: NO_POINTS },
      dots(theme.text, 4),
      dots(theme.warm, 7),
    ],
    bands: [1, 3].map((upper) => ({ series: [upper, upper + 1], fill: faded(theme.accent, BAND_OPACITY) })),
    hooks: { ...common.hooks, drawAxes: [(plot) => drawToday(plot, theme, horizon)] },
  };
}

/** An item's bands over its last tested days and its future ones. Sales outside the wide band are set apart. */
export function DemandChart({ id, lines, horizon }: { id: string; lines: (number | null)[][]; horizon: number }) {
  const card = useRef<HTMLElement>(null);
  const fit = Math.max(Math.floor(useSize(card).width / DAY_WIDTH), 2 * horizon);
  const [cursor, setCursor] = useState<number>();
  const options = useMemo(() => (theme: Colours) => demandOptions(theme, horizon, setCursor), [horizon]);
  const [time, high, low, upper, lower, mean, sold] = useMemo(
    () => lines.map((line) => line.slice(-fit) as number[]),
    [lines, fit],
  );
  const [inside, outside] = [true, false].map((side) =>
    sold.map((units, i) => ((units >= low[i] && units <= high[i]) === side ? units : null)),
  );
  const at = Math.min(cursor ?? time.length - horizon, time.length - 1);
  return (
    <section class="card demand-chart" ref={card}>
      <header>
        <h2>{id}</h2>
        <p class="readout">
          <span class="muted">{moment(1000 * time[at], true)}</span>
          <span class="key">
            Mean <b>{number(mean[at])}</b>
          </span>
          <span class="key band" style={{ '--key': faded('var(--accent)', 2 * BAND_OPACITY) }}>
            50% <b>{`${lower[at]} to ${upper[at]}`}</b>
          </span>
          <span class="key band" style={{ '--key': faded('var(--accent)', BAND_OPACITY) }}>
            90% <b>{`${low[at]} to ${high[at]}`}</b>
          </span>
          <span class="key dot">
            Sold <b>{number(sold[at])}</b>
          </span>
          <span class="key dot warm">Outside 90%</span>
        </p>
      </header>
      <Plot
        label={`The backtest and the forecast of ${id}`}
        options={options}
        data={[time, high, low, upper, lower, mean, inside, outside]}
      />
    </section>
  );
}
