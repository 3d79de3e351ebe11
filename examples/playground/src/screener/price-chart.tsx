import { useMemo, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { Choice } from '../choice';
import { amount, moment, number, truth } from '../format';
import { amountAxis, axis, Plot, type PlotOptions } from '../plot';
import { type Colours, faded } from '../theme';
import type { View } from './session/worker';
import { chartSpan, SPANS } from './state';

/** A line needs two values, so a short series has points too. */
const MOST_POINTS = 20;

/** A pane without values keeps its axis, and so stays in line with the other. */
const padded: uPlot.Range.Function = (_, min, max) => (min === null ? [0, 1] : uPlot.rangeNum(min, max, 0.1, true));

/** The options of the upper or the lower pane. They share a cursor, and only the lower one labels the times. */
function pane(
  upper: boolean,
  { dated, kind }: Pick<View, 'dated' | 'kind'>,
  onCursor: (index: number | undefined) => void,
) {
  return (theme: Colours): PlotOptions => {
    const stroke = upper ? theme.accent : theme.warm;
    const isCondition = !upper && kind === 'condition';
    const hidesTimes = upper && kind !== 'text';
    const paths = isCondition ? uPlot.paths.stepped?.({ align: 1 }) : undefined;
    return {
      ms: 1,
      tzDate: (time) => uPlot.tzDate(new Date(time), 'Etc/UTC'),
      padding: [8, 0, upper ? 8 : 0, 24],
      scales: { x: { time: dated }, y: { range: isCondition ? [-0.1, 1.1] : padded } },
      cursor: { y: false, sync: { key: 'price' }, drag: { x: false } },
      axes: [
        axis(theme, hidesTimes ? { size: 0, space: 70, values: () => [] } : { size: 42, space: 70 }),
        amountAxis(theme, isCondition ? { splits: [0, 1], values: () => ['false', 'true'] } : { space: 22 }),
      ],
      series: [
        {},
        {
          stroke,
          paths,
          width: 1.5,
          fill: upper ? faded(stroke, 0.08) : undefined,
          points: { show: ({ data }) => data[0].length <= MOST_POINTS },
        },
      ],
      hooks: { setCursor: [({ cursor }) => onCursor(cursor.idx ?? undefined)] },
    };
  };
}

/** The chosen id's price, above the formula's value. */
export function PriceChart({ view: { chart, dated, label, kind } }: { view: View }) {
  const span = chartSpan.value;
  const [cursor, setCursor] = useState<number>();
  const panes = useMemo(() => [true, false].map((upper) => pane(upper, { dated, kind }, setCursor)), [dated, kind]);
  const [time, price, value] = useMemo(() => {
    const withGaps = (numbers: number[]) => numbers.slice(-span).map((x) => (Number.isFinite(x) ? x : null));
    return [chart.time.slice(-span), withGaps(chart.price), withGaps(chart.value)] as const;
  }, [chart, span]);
  const at = Math.min(cursor ?? Infinity, time.length - 1);
  return (
    <section class="card price-chart">
      <header>
        <h2>{chart.id}</h2>
        <p class="readout">
          <span class="muted">{moment(time[at], dated)}</span>
          <span class="key accent">
            <code>Price</code> <b>{amount(price[at])}</b>
          </span>
          {kind !== 'text' && (
            <span class="key warm">
              <code>{label}</code> <b>{kind === 'condition' ? truth(value[at]) : number(value[at])}</b>
            </span>
          )}
        </p>
        <Choice label="Rows to chart" options={SPANS} value={span} onChange={(rows) => (chartSpan.value = rows)} />
      </header>
      <Plot label={`The price of ${chart.id}`} options={panes[0]} data={[time, price]} />
      {kind !== 'text' && <Plot label={`${label} of ${chart.id}`} options={panes[1]} data={[time, value]} />}
    </section>
  );
}
