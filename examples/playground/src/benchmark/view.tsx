import './benchmark.css';
import { Choice } from '../choice';
import { duration } from '../format';
import type { MarketSize } from '../market';
import { JOBS, type Job } from './jobs';
import { BASELINE, LIBRARIES } from './outcomes';
import { failure, loading, outcomes, running, SIZES, size, start, stop } from './state';

const REASONS = { unable: 'No window function does this', differs: 'Its results differ, so it was not timed' };

function ratio(ms: number, baseline: number): string {
  const times = Math.max(ms / baseline, baseline / ms);
  return `${times.toFixed(times < 10 ? 1 : 0)}× ${ms > baseline ? 'slower' : 'faster'}`;
}

function JobCard({ job }: { job: Job }) {
  const results = outcomes.value[job] ?? {};
  const longest = Math.max(...Object.values(results).filter((outcome) => typeof outcome === 'number'));
  const rows = LIBRARIES.map((library) => {
    const outcome = results[library];
    const ms = typeof outcome === 'number' ? outcome : undefined;
    const ours = library.startsWith('quantframe');
    return (
      <tr key={library} class={ours ? 'ours' : undefined}>
        <th scope="row">{library}</th>
        <td class="muted">
          {typeof outcome === 'string' ? (
            REASONS[outcome]
          ) : (
            <div class="track" style={{ '--share': ms ? ms / longest : 0 }} data-timed={!!ms} />
          )}
        </td>
        <td>{ms === undefined ? '–' : duration(ms)}</td>
        <td class="muted">{ms && !ours ? ratio(ms, results[BASELINE] as number) : ''}</td>
      </tr>
    );
  });
  return (
    <section class="card">
      <header>
        <h2>{job}</h2>
        <code class="muted">{JOBS[job]}</code>
      </header>
      <table aria-label={job}>
        <tbody>{rows}</tbody>
      </table>
    </section>
  );
}

/** quantframe beside Arquero and DuckDB-wasm, timed on the visitor's machine. */
export function Benchmark() {
  const jobs = Object.keys(JOBS) as Job[];
  const waitingFor = LIBRARIES.find((library) => jobs.some((job) => outcomes.value[job]?.[library] === undefined));
  const resize = (chosen: MarketSize) => ([size.value, outcomes.value] = [chosen, {}]);
  return (
    <main class="benchmark">
      <div class="intro">
        <h2>Measure it in your own browser</h2>
        <p>
          Three libraries do the same jobs over a generated market. Each one's results must match on every row before it
          is timed.
        </p>
      </div>
      <div class="launch">
        <button type="button" class="primary" onClick={running.value ? stop : start}>
          {running.value ? 'Stop' : 'Run the benchmark'}
        </button>
        <Choice label="Market" options={SIZES} value={size.value} onChange={resize} disabled={!!running.value} />
        <p role="status">
          {running.value && (
            <span class="working">{loading.value ? `Loading ${loading}…` : `Timing ${waitingFor}…`}</span>
          )}
          {!running.value && !failure.value && (
            <span class="muted">
              {waitingFor ? 'A run loads DuckDB-wasm, 34 MB, from this site.' : 'Finished. Shorter is faster.'}
            </span>
          )}
          <span class="mistake">{failure}</span>
        </p>
      </div>
      <div class="jobs">
        {jobs.map((job) => (
          <JobCard key={job} job={job} />
        ))}
      </div>
      <p class="muted small-print">
        Times are medians from tinybench, for a result on every row, taken once repeated runs have stopped getting
        quicker. Each library has loaded, and may have grouped, the rows beforehand. Ratios compare with quantframe on
        one thread: Arquero has one, and so has DuckDB-wasm on a page without cross-origin isolation. quantframe keeps
        small jobs on one thread even when it has more.
      </p>
    </main>
  );
}
