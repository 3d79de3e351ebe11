import './factors.css';
import { signal } from '@preact/signals';
import { wrap } from 'comlink';
import { Choice } from '../choice';
import { FormulaField } from '../editor/formula-field';
import type { Vocabulary } from '../editor/types';
import { percent, plural } from '../format';
import { linked, linkedChoice } from '../link';
import { wholeNumbers } from '../slider';
import { TableCard, type TableColumn } from '../table-card';
import { Timings } from '../timings';
import { useAnswer } from '../use-answer';
import { BucketCard, LineCard } from './charts';
import { EXAMPLES } from './examples';
import type { Session, Study } from './worker';

const VIEW = 'factors';
const HORIZONS = { '1 day': 1, '5 days': 5, '20 days': 20 };
const BUCKETS = { Quintiles: 5, Deciles: 10 };

const session = wrap<Session>(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));

const formula = linked('formula', EXAMPLES.Momentum, VIEW);
const horizon = linkedChoice('horizon', Object.values(HORIZONS), 5, VIEW);
const buckets = linkedChoice('buckets', Object.values(BUCKETS), 10, VIEW);
const vocabulary = signal<Vocabulary>();

const SUMMARY: TableColumn<Study['summary'][number]>[] = [
  ['Horizon', (row) => row.horizon, (days) => plural(days, 'day')],
  ['Rank IC', (row) => row.ic, (ic) => ic.toFixed(3)],
  ['Adjusted t', (row) => row.icTAdjusted, (t) => t.toFixed(2)],
  ['Long-short', (row) => row.longShort, (share) => percent(share, 2)],
  ['Sharpe', (row) => row.sharpe, (ratio) => ratio.toFixed(2)],
  ['Drawdown', (row) => row.drawdown, percent],
  ['Turnover', (row) => row.turnover, percent],
  ['Coverage', (row) => row.coverage, percent],
];

const SCREEN: TableColumn<Study['screen'][number]>[] = [
  ['Id', (row) => row.id],
  ['Sector', (row) => row.sector],
  ['Factor', (row) => row.factor],
];

function Report({ study }: { study: Study }) {
  const { time, ...lines } = study.lines[horizon.value];
  const chosen = study.summary.find((row) => row.horizon === horizon.value);
  const places = wholeNumbers(1, study.buckets);
  return (
    <div class="report">
      <TableCard
        class="summary"
        title="Summary"
        columns={SUMMARY}
        rows={study.summary}
        isChosen={(row) => row === chosen}
        onChoose={(row) => (horizon.value = Number(row.horizon))}
      >
        <span class="muted">Before costs. Bucket 1 is the highest.</span>
      </TableCard>
      <div class="charts">
        <BucketCard title="Mean return" x={places} values={places.map((i) => chosen?.[`bucket_${i}`] ?? null)} />
        <LineCard title="Rank IC, summed" x={time} values={lines.ic} />
        <LineCard title="Long-short wealth" x={time} values={lines.wealth} />
        <LineCard title="Drawdown" x={time} values={lines.drawdown} isShare />
        <LineCard title="Bucket 1 turnover" x={time} values={lines.turnover} isShare />
        <LineCard title="Autocorrelation" x={time} values={lines.autocorrelation} />
      </div>
      <TableCard class="screen long" title="Bucket 1 today" columns={SCREEN} rows={study.screen}>
        <span class="muted">{plural(study.screen.length, 'id')}</span>
      </TableCard>
    </div>
  );
}

/** A factor, how well it has ranked later returns, and the ids that it favours now. */
export function Factors() {
  const run = () => session.run(formula.value, Object.values(HORIZONS), buckets.value);
  const { answer, busy } = useAnswer(run, [formula.value, buckets.value]);
  const { study, problem } = answer ?? {};
  const nothing = problem
    ? 'There is no report until the formula runs.'
    : 'There is nothing to measure: on no day does the factor differ between ids. Is a window longer than the data?';
  return (
    <main class="factors" aria-busy={busy}>
      <section class="data-bar" aria-label="Data">
        <p class="origin">
          <strong>Generated market</strong> <span class="muted">500 series, 5 years, with trends built in</span>
        </p>
        <Choice
          label="Horizon"
          options={HORIZONS}
          value={horizon.value}
          onChange={(value) => (horizon.value = value)}
        />
        <Choice label="Buckets" options={BUCKETS} value={buckets.value} onChange={(value) => (buckets.value = value)} />
      </section>
      <section class="card formula" aria-label="Factor">
        <FormulaField formula={formula} examples={EXAMPLES} problem={problem} vocabulary={vocabulary.value} />
        <Timings
          figures={[
            [study ? `Report, ${plural(study.rows, 'row')}` : 'Report', study?.times.report],
            ['Screen', study?.times.screen],
          ]}
          busy={busy}
        />
      </section>
      {study?.summary.some((row) => row.times) ? (
        <Report study={study} />
      ) : (
        <p class="card empty">{busy ? <span class="working">Measuring the factor…</span> : nothing}</p>
      )}
    </main>
  );
}

session.vocabulary().then((names) => (vocabulary.value = names));
