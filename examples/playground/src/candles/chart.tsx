import { useMemo, useRef, useState } from 'preact/hooks';
import type uPlot from 'uplot';
import { amount, count, moment, number } from '../format';
import { axis, Plot, type PlotOptions } from '../plot';
import { aroundBars, barSeries, NO_POINTS, timePlot } from '../plot-parts';
import { type Colours, colours, faded } from '../theme';
import { useSize } from '../use-size';
import type { Chart } from './worker';

/** The least width of a bar, in pixels. */
const BAR_WIDTH = 11;
/** The share of the upper pane that the highest volume fills. */
const VOLUME_SHARE = 0.16;

type OnCursor = (row: number | undefined) => void;

const lineColour = ({ lines }: Colours, i: number): string => lines[i % lines.length];

/** Draws the series 1 to 4 as candles. */
function drawCandles(plot: uPlot, { up, down }: Colours): void {
  const { ctx, bbox } = plot;
  const [time, ...prices] = plot.data as number[][];
  const wick = Math.round(devicePixelRatio);
  const half = Math.floor((0.7 * (bbox.width / time.length) - wick) / 2);
  ctx.save();
  for (const [row, at] of time.entries()) {
    const x = Math.round(plot.valToPos(at, 'x', true) - wick / 2);
    const [open, high, low, close] = prices.map((price) => Math.round(plot.valToPos(price[row], 'y', true)));
    ctx.fillStyle = prices[3][row] >= prices[0][row] ? up : down;
    ctx.fillRect(x, high, wick, low - high);
    ctx.fillRect(x - half, Math.min(open, close), 2 * half + wick, Math.max(Math.abs(close - open), wick));
  }
  ctx.restore();
}

/** A pane of lines. All panes share a cursor. */
function linesPane(theme: Colours, lines: number, onCursor: OnCursor) {
  const common = timePlot(theme, onCursor, { space: 28 });
  const series = Array.from({ length: lines }, (_, i) => ({
    stroke: lineColour(theme, i),
    width: 1.25,
    points: NO_POINTS,
  }));
  return {
    ...common,
    cursor: { ...common.cursor, sync: { key: 'candles' } },
    scales: { x: { range: aroundBars } },
    series: [{}, ...series],
  } satisfies PlotOptions;
}

/** The candles and volumes, under some lines. Only the last pane labels the times. */
function candlesPane(theme: Colours, lines: number, isLast: boolean, onCursor: OnCursor): PlotOptions {
  const pane = linesPane(theme, lines, onCursor);
  // The prices set the scale, and are drawn by the hook.
  const prices = Array.from({ length: 4 }, () => ({ paths: () => null, points: NO_POINTS }));
  const volume = { ...barSeries(faded(theme.muted, 0.22)), scale: 'volume' };
  return {
    ...pane,

    scales: { ...pane.scales, volume: { range: (_, _min, max) => [0, max / VOLUME_SHARE] } },
    axes: [
      isLast ? pane.axes[0] : axis(theme, { size: 0, space: 64, values: () => [] }),
      { ...pane.axes[1], values: (_, ticks) => ticks.map(amount) },
    ],
    series: [{}, ...prices, volume, ...pane.series.slice(1)],
    hooks: { ...pane.hooks, drawSeries: [(plot, index) => index === 5 && drawCandles(plot, theme)] },
  };
}

interface LegendProps {
  readonly names: string[];
  readonly lines: (number | null)[][];
  readonly at: number;
  readonly format: typeof number;
}

/** Each line's name and its value in the row `at`. */
function Legend({ names, lines, at, format }: LegendProps) {
  const isEmpty = lines.some((line) => line.every((value) => value === null));
  return (
    <p class="legend">
      {names.map((name, i) => (
        <span key={i} class="key" style={{ '--key': lineColour(colours.value, i) }}>
          <code>{name}</code> <b>{format(lines[i][at])}</b>
        </span>
      ))}
      {isEmpty && <span class="muted">A line has no values here. Is its window longer than the bars?</span>}
    </p>
  );
}

/** As many of the newest candles as fit, with the values of the bar under the pointer. */
export function CandleChart({ chart }: { chart: Chart }) {
  const { id, over, below } = chart;
  const card = useRef<HTMLElement>(null);
  const fit = Math.max(Math.floor(useSize(card).width / BAR_WIDTH), 2);
  const [cursor, setCursor] = useState<number>();
  const [overs, belows] = [over.names.length, below.names.length];
  const upper = useMemo(() => (theme: Colours) => candlesPane(theme, overs, !belows, setCursor), [overs, belows]);
  const lower = useMemo(() => (theme: Colours) => linesPane(theme, belows, setCursor), [belows]);
  const time = useMemo(() => chart.time.slice(-fit), [chart, fit]);
  const [bars, overLines, belowLines] = [chart.bars, over, below].map(({ columns }) =>
    columns.map((column) => column.slice(-fit)),
  );
  const at = Math.min(cursor ?? Infinity, time.length - 1);
  return (
    <section class="card candle-chart" ref={card}>
      <header>
        <h2>{id}</h2>
        <p class="readout">
          <time class="muted">{moment(1000 * time[at], true)} UTC</time>
          {chart.bars.names.map((name, i) => (
            <span key={name} class="quote">
              <abbr title={name}>{name[0]}</abbr> <b>{(name === 'Volume' ? count : amount)(bars[i][at] as number)}</b>
            </span>
          ))}
        </p>
      </header>
      <Legend names={over.names} lines={overLines} at={at} format={amount} />
      <Plot label={`Candles of ${id}`} options={upper} data={[time, ...bars, ...overLines]} />
      {belows > 0 && (
        <div class="below">
          <Legend names={below.names} lines={belowLines} at={at} format={number} />
          <Plot label={`${below.names.join(', ')} of ${id}`} options={lower} data={[time, ...belowLines]} />
        </div>
      )}
    </section>
  );
}
