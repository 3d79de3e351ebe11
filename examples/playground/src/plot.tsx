import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { compact } from './format';
import { type Colours, colours, LABEL_FONT } from './theme';
import { useSize } from './use-size';

/** A chart's options, less those that `Plot` sets. */
export type PlotOptions = Omit<uPlot.Options, 'width' | 'height'>;

/** An axis in the page's style. */
export function axis({ muted, grid }: Colours, more: uPlot.Axis = {}): uPlot.Axis {
  return {
    stroke: muted,
    font: LABEL_FONT,
    grid: { stroke: grid, width: 1 },
    ticks: { show: false },
    size: 26,
    ...more,
  };
}

/** An axis of amounts, on the right. */
export function amountAxis(theme: Colours, more: uPlot.Axis = {}): uPlot.Axis {
  return axis(theme, { side: 1, size: 54, space: 32, values: (_, ticks) => ticks.map(compact), ...more });
}

interface Props {
  readonly label: string;
  /** The chart is made anew when this function changes, so keep it the same between renders. */
  readonly options: (theme: Colours) => PlotOptions;
  readonly data: uPlot.AlignedData;
}

/** uPlot listens only for a mouse, so a finger is passed on as one. */
function followTouches(over: HTMLElement): void {
  over.style.touchAction = 'pan-y';
  const follow = ({ pointerType, clientX, clientY }: PointerEvent): void => {
    if (pointerType !== 'touch') return;
    for (const type of ['mouseenter', 'mousemove']) over.dispatchEvent(new MouseEvent(type, { clientX, clientY }));
  };
  over.addEventListener('pointerdown', follow);
  over.addEventListener('pointermove', follow);
}

/** A uPlot chart that fills its box and follows the colour scheme. */
export function Plot({ label, options, data }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const size = useSize(box);
  const theme = colours.value;

  useEffect(() => {
    if (size.width === 0) return;
    plot.current = new uPlot(
      { legend: { show: false }, ...options(theme), ...size },
      undefined,
      box.current as HTMLElement,
    );
    followTouches(plot.current.over);
    return () => plot.current?.destroy();
  }, [options, theme, size]);
  // It runs after each render, and so also fills a chart that was just made.
  useEffect(() => {
    if (plot.current && plot.current.data[0] !== data[0]) plot.current.setData(data);
  });

  return <div class="plot" ref={box} role="img" aria-label={label} />;
}
