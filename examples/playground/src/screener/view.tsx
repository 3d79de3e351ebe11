import './screener.css';
import { useEffect } from 'preact/hooks';
import { DataBar } from './data-bar';
import { DropZone } from './drop-zone';
import { Failure } from './failure';
import { FormulaCard } from './formula-card';
import { HeatMap } from './heat-map';
import { PriceChart } from './price-chart';
import { ResultTable } from './result-table';
import { busy, dataset, open, SIZES, tick, view } from './state';

const TICK_MS = 800;

/** Ticks while the view is on show. Each waits for the last, so a slow machine builds up no queue. */
function useTicks(): void {
  useEffect(() => {
    let stopped = false;
    const loop = async () => {
      if (stopped) return;
      await tick();
      setTimeout(loop, TICK_MS);
    };
    setTimeout(loop, TICK_MS);
    return () => (stopped = true);
  }, []);
}

/** A formula, and its results as a table, a chart and a heat map. */
export function Screener() {
  useTicks();
  useEffect(() => {
    if (!dataset.value) open({ size: Object.values(SIZES)[0] });
  }, []);
  return (
    <main class="screener" aria-busy={busy.value !== undefined}>
      <DataBar />
      <Failure />
      <FormulaCard />
      {view.value?.newest.id.length ? (
        <div class="results">
          <ResultTable view={view.value} />
          <PriceChart view={view.value} />
          <HeatMap view={view.value} />
        </div>
      ) : (
        <p class="card empty">{dataset.value && !busy.value && 'There are no results to show.'}</p>
      )}
      <DropZone />
    </main>
  );
}
