import './screener.css';
import { useEffect } from 'preact/hooks';
import { useTicks } from '../use-ticks';
import { DataBar } from './data-bar';
import { DropZone } from './drop-zone';
import { FormulaCard } from './formula-card';
import { HeatMap } from './heat-map';
import { PriceChart } from './price-chart';
import { ReadingForm } from './reading-form';
import { ResultTable } from './result-table';
import { busy, dataset, followAddress, tick, view } from './state';

const TICK_MS = 800;

/** A formula, and its results as a table, a chart and a heat map. */
export function Screener() {
  useTicks(tick, TICK_MS);
  useEffect(() => {
    followAddress();
    addEventListener('hashchange', followAddress);
    return () => removeEventListener('hashchange', followAddress);
  }, []);
  return (
    <main class="screener" aria-busy={busy.value !== undefined}>
      <DataBar />
      <ReadingForm />
      <FormulaCard />
      {view.value?.note && (
        <p class="note" role="note">
          {view.value.note}
        </p>
      )}
      {view.value?.newest.id.length ? (
        <div class="results" data-kind={view.value.kind} style={{ '--ids': view.value.newest.id.length }}>
          <ResultTable view={view.value} />
          <PriceChart view={view.value} />
          {view.value.kind !== 'text' && <HeatMap view={view.value} />}
        </div>
      ) : (
        <p class="card empty">{dataset.value && !busy.value && 'There are no results to show.'}</p>
      )}
      <DropZone />
    </main>
  );
}
