import { count, duration, number, plural } from '../format';
import { TableCard, type TableColumn } from '../table-card';
import { faded } from '../theme';
import { BAND_OPACITY, BarChart, FanChart } from './charts';
import { BANDS, barsOf, type Fan } from './distributions';
import { cumulative, service, week } from './state';

/** The band whose edges are in the table. */
const TABLE_BAND = BANDS.indexOf(0.95);
const chooseWeek = (chosen: number) => (week.value = chosen);

function Legend() {
  return (
    <p class="readout muted">
      <span class="key">Forecast</span>
      <span class="key warm">Stock</span>
      {BANDS.map((share, i) => (
        <span
          key={share}
          class="key band"
          style={{ '--key': faded('var(--accent)', 1 - (1 - BAND_OPACITY) ** (i + 1)) }}
        >
          {100 * share}%
        </span>
      )).reverse()}
    </p>
  );
}

/** One week's distribution, and the stock for it. */
function Verdict({ fan, at }: { fan: Fan; at: number }) {
  const [rate, stock] = [fan.rates[at - 1], fan.stock[at - 1]];
  const bars = Number.isNaN(rate) ? undefined : barsOf(rate, stock);
  return (
    <section class="card bars">
      <header>
        <h2>{cumulative.value ? `Weeks 1 to ${at}` : `Week ${at}`}</h2>
        <p class="verdict muted" role="status">
          {bars ? (
            <>
              The forecast is <b>{number(rate)}</b>. A stock of <b>{plural(stock, 'unit')}</b> is enough{' '}
              <b>{(100 * bars.enough).toFixed(1)}%</b> of the time.
            </>
          ) : (
            `${cumulative.value ? 'One of these weeks' : 'This week'} has no forecast.`
          )}
        </p>
      </header>
      {bars && <BarChart bars={bars} stock={stock} />}
    </section>
  );
}

/** The fan, the distribution of the week `at`, and the table. */
export function Results({ fan, at, labels }: { fan: Fan; at: number; labels?: string[] }) {
  const columns: TableColumn<number>[] = [
    ['Week', (period) => labels?.[period - 1] ?? period],
    [cumulative.value ? 'Total' : 'Forecast', (period) => fan.rates[period - 1]],
    ['q2.5', (period) => fan.edges[2 * TABLE_BAND + 1][period - 1]],
    ['q97.5', (period) => fan.edges[2 * TABLE_BAND][period - 1]],
    [`Stock, ${service.value}%`, (period) => fan.stock[period - 1]],
  ];
  return (
    <>
      <section class="card fan">
        <header>
          <h2>{cumulative.value ? 'Demand so far' : 'Demand by week'}</h2>
          <Legend />
          <span class="muted">
            {count(fan.periods.length * (fan.edges.length + 1))} quantiles in {duration(fan.ms)}
          </span>
        </header>
        <FanChart fan={fan} period={at} onPeriod={chooseWeek} />
      </section>
      <Verdict fan={fan} at={at} />
      <TableCard
        class="weeks long"
        title="Stock by week"
        columns={columns}
        rows={fan.periods}
        isChosen={(period) => period === at}
        onChoose={chooseWeek}
      />
    </>
  );
}
