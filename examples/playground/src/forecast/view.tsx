import './forecast.css';
import { useMemo } from 'preact/hooks';
import { Choice } from '../choice';
import { ServiceSlider } from '../service-level';
import { Slider } from '../slider';
import { useAnswer } from '../use-answer';
import { type Fan, fanOf } from './distributions';
import { MeansInput } from './input';
import { readMeans } from './means';
import { Results } from './results';
import { column, cumulative, decimal, separator, service, text, week } from './state';

/** The call that gives the stock of the week `at`. */
function codeOf({ rates, stock }: Fan, at: number): string {
  const call = `poissonQuantile(${service.value / 100}, [${Number(rates[at - 1].toPrecision(12))}]);`;
  return `import { poissonQuantile }\n  from 'quantframe/arrays';\n\n${call}\n// [${stock[at - 1]}]`;
}

/** Point forecasts of demand, as Poisson distributions. */
export function Forecasts() {
  const settings = { separator: separator.value, decimal: decimal.value, column: column.value };
  const { answer: reading } = useAnswer(
    () => readMeans(text.value, settings),
    [text.value, ...Object.values(settings)],
  );
  const weeks = reading?.weeks;
  const fan = useMemo(
    () => weeks && fanOf(weeks.means, cumulative.value, service.value / 100),
    [weeks, cumulative.value, service.value],
  );
  const last = weeks?.means.length ?? 1;
  const at = Math.min(week.value, last);
  return (
    <main class="forecasts">
      <div class="intro">
        <h2>From point forecasts to distributions</h2>
        <p>
          A forecast of 12 units is only a mean. Taken as a Poisson rate, it gives the chance of every demand, and so
          the stock to hold.
        </p>
      </div>
      <section class="card settings" aria-label="Settings">
        <MeansInput reading={reading} />
        <Choice
          label="Demand"
          options={{ 'Each week': false, 'Running total': true }}
          value={cumulative.value}
          onChange={(value) => (cumulative.value = value)}
        />
        <ServiceSlider service={service} />
        <Slider label="Week" shown={`${at}`} min={1} max={last} value={at} onChange={(value) => (week.value = value)} />
        {fan && (
          <pre>
            <code>{codeOf(fan, at)}</code>
          </pre>
        )}
      </section>
      {fan ? (
        <Results fan={fan} at={at} labels={weeks?.labels} />
      ) : (
        <p class="card empty">{reading && 'There are no results until the forecasts can be read.'}</p>
      )}
    </main>
  );
}
