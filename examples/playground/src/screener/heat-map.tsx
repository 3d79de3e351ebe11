import { useEffect, useRef, useState } from 'preact/hooks';
import { moment, number, plural, truth } from '../format';
import { colours } from '../theme';
import { useSize } from '../use-size';
import type { Heat } from './session/heat';
import type { View } from './session/worker';
import { choose, chosenId } from './state';

/** Cells are snapped to device pixels, so that their edges stay sharp. */
function paint(canvas: HTMLCanvasElement, { times, cells: rows }: Heat, palette: readonly string[]): void {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const x = (column: number): number => Math.round((column * canvas.width) / times.length);
  const y = (row: number): number => Math.round((row * canvas.height) / rows.length);
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (const [row, cells] of rows.entries()) {
    for (const [column, cell] of cells.entries()) {
      if (cell === 0) continue;
      context.fillStyle = palette[cell - 1];
      context.fillRect(x(column), y(row), x(column + 1) - x(column), y(row + 1) - y(row) - 1);
    }
  }
}

/** The recent deciles of ids from the top of the ranking to its bottom, or when a condition held. A click charts the id. */
export function HeatMap({ view: { heat, dated, newest, kind } }: { view: View }) {
  const { ids, times, cells } = heat;
  const isCondition = kind === 'condition';
  const palette = isCondition ? [colours.value.accent, colours.value.grid] : colours.value.deciles;
  const [box, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const [pointer, setPointer] = useState<[x: number, y: number]>();
  const { width, height } = useSize(box);
  useEffect(() => paint(canvas.current as HTMLCanvasElement, heat, palette));

  const rowAt = (y: number): number => Math.floor((y / height) * ids.length);
  const [row, column] = pointer ? [rowAt(pointer[1]), Math.floor((pointer[0] / width) * times.length)] : [-1, -1];
  const cell = cells[row]?.[column];
  const inWords = isCondition ? truth(2 - cell) : `decile ${number(cell || null)}`;
  const marked = ids.indexOf(chosenId.value as string);
  const which =
    ids.length < newest.id.length ? `${ids.length} of ${plural(newest.id.length, 'id')}` : plural(ids.length, 'id');
  const labels = [...new Set([0, 0.5, 1].map((part) => times[Math.round(part * (times.length - 1))]))];
  return (
    <section class="card heat-map">
      <header>
        <h2>{isCondition ? 'When it held' : 'Deciles over time'}</h2>
        <p class="readout muted">
          {cell === undefined
            ? `${which}, ${isCondition ? 'first those that passed' : 'ranked'} when the formula ran`
            : `${ids[row]} on ${moment(times[column], dated)}: ${inWords}`}
        </p>
        <p class="scale muted">
          {isCondition ? 'true' : '1, highest'}
          <span>
            {palette.map((background) => (
              <i key={background} style={{ background }} />
            ))}
          </span>
          {isCondition ? 'false' : 10}
        </p>
      </header>
      <div class="cells" ref={box}>
        <canvas
          ref={canvas}
          role="img"
          aria-label={`A heat map of ${isCondition ? 'the condition for' : 'the deciles of'} ${which} at the last ${plural(times.length, 'time')}`}
          width={width * devicePixelRatio}
          height={height * devicePixelRatio}
          onPointerMove={({ offsetX, offsetY }) => setPointer([offsetX, offsetY])}
          onPointerDown={({ offsetX, offsetY }) => setPointer([offsetX, offsetY])}
          onPointerLeave={({ pointerType }) => pointerType === 'touch' || setPointer(undefined)}
          onClick={({ offsetY }) => rowAt(offsetY) in ids && choose(ids[rowAt(offsetY)])}
        />
        {marked >= 0 && <span class="marker" style={{ top: `${(100 * (marked + 0.5)) / ids.length}%` }} />}
      </div>
      <footer class="muted">
        {times.length > 0 && labels.map((time) => <span key={time}>{moment(time, dated)}</span>)}
      </footer>
    </section>
  );
}
