import './demand.css';
import { wrap } from 'comlink';
import { duration, number, percent, plural } from '../format';
import { linked, linkedChoice } from '../link';
import { linkedService, ServiceSlider } from '../service-level';
import { Slider, wholeNumbers } from '../slider';
import { TableCard, type TableColumn } from '../table-card';
import { useAnswer } from '../use-answer';
import { DemandChart } from './chart';
import type { Item, Run, Score } from './worker';

const VIEW = 'demand';
const HORIZON = 14;
const BACKTESTS = 20;

const run = wrap<Run>(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));

const itemId = linked('item', '', VIEW);
const leadTime = linkedChoice('lead', wholeNumbers(1, HORIZON), 7, VIEW);
const service = linkedService(VIEW);

const ITEMS: TableColumn<Item>[] = [
  ['Item', (row) => row.id],
  ['Demand', (row) => row.leadMean, (units) => units.toFixed(1)],
  ['Stock', (row) => row.stock],
  ['Shortage', (row) => row.shortage, (units) => units.toFixed(2)],
  ['Model', (row) => row.model],
  ['Distribution', (row) => row.distribution],
];

const SCORES: TableColumn<Score>[] = [
  ['Measure', (row) => (row.measure === 'service' ? 'Stock was enough' : `Sales from ${row.of}`)],
  ['Target', (row) => row.target, percent],
  ['Got', (row) => row.value, percent],
];

function codeOf(options: object): string {
  const lines = Object.entries(options).map(([name, value]) => `  ${name}: ${value},\n`);
  return `await forecast(sales, {\n  id: 'item',\n  time: 'date',\n  demand: 'sold',\n${lines.join('')}});`;
}

/** Forecasts from a history of sales, the stock to hold, and how the same method did before. */
export function Demand() {
  const options = {
    horizon: HORIZON,
    leadTime: leadTime.value,
    serviceLevel: service.value / 100,
    backtests: BACKTESTS,
  };
  const { answer, busy } = useAnswer(() => run(options), Object.values(options));
  const item = answer?.items.find(({ id }) => id === itemId.value) ?? answer?.items[0];
  return (
    <main class="demand" aria-busy={busy}>
      <div class="intro">
        <h2>From sales to the stock to hold</h2>
        <p>
          Six items with two years of generated sales each get a model and a distribution. The backtest forecasts
          earlier days from only what was known before them.
        </p>
      </div>
      <section class="card settings" aria-label="Settings">
        <Slider
          label="Lead time"
          shown={plural(leadTime.value, 'day')}
          min={1}
          max={HORIZON}
          value={leadTime.value}
          onChange={(value) => (leadTime.value = value)}
        />
        <ServiceSlider service={service} />
        <pre>
          <code>{codeOf(options)}</code>
        </pre>
      </section>
      {answer && item ? (
        <>
          <DemandChart id={item.id} lines={item.lines} horizon={HORIZON} />
          <TableCard
            class="items"
            title="Over the lead time"
            columns={ITEMS}
            rows={answer.items}
            isChosen={({ id }) => id === item.id}
            onChoose={({ id }) => (itemId.value = id)}
          >
            <span class="muted">Forecast and tested in {duration(answer.ms)}</span>
          </TableCard>
          <TableCard
            class="scores"
            title="Backtest"
            columns={SCORES}
            rows={answer.scores.filter(({ measure }) => measure === 'coverage' || measure === 'service')}
            footer={`All items, from ${BACKTESTS} starts that are ${HORIZON} days apart. The mean CRPS is ${number(answer.scores.find(({ measure }) => measure === 'crps')?.value)} units.`}
          />
        </>
      ) : (
        <p class="card empty">
          <span class="working">Forecasting…</span>
        </p>
      )}
    </main>
  );
}
