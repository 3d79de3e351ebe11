import './forecast.css';
import { useMemo, useState } from 'preact/hooks';
import { Choice } from '../choice';
import { count, duration, number, plural } from '../format';
import { faded } from '../theme';
import { BAND_OPACITY, BarChart, FanChart } from './charts';
import { BANDS, barsOf, fanOf } from './distributions';
import { PRESETS, parseMeans } from './means';

function Slider({
  label,
  shown,
  onChange,
  ...range
}: {
  label: string;
  shown: string;
  min: number;
  max: number;
  value: number;
  onChange: (value: number) => void;
}) {
  return (
    <label class="field">
      <span>
        {label} <b>{shown}</b>
      </span>
      <input type="range" {...range} onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)} />
    </label>
  );
}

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

/** Point forecasts of demand, as Poisson distributions. */
export function Forecasts() {
  const [text, setText] = useState(PRESETS.Promotions);
  const [means, setMeans] = useState(parseMeans(text) as number[]);
  const [mistake, setMistake] = useState<string>();
  const [cumulative, setCumulative] = useState(false);
  const [service, setService] = useState(95);
  const [wanted, setWeek] = useState(9);
  const edit = (edited: string) => {
    const parsed = parseMeans(edited);
    setText(edited);
    setMistake(typeof parsed === 'string' ? parsed : undefined);
    if (typeof parsed !== 'string') setMeans(parsed);
  };

  const fan = useMemo(() => fanOf(means, cumulative, service / 100), [means, cumulative, service]);
  const week = Math.min(wanted, means.length);
  const [rate, stock] = [fan.rates[week - 1], fan.stock[week - 1]];
  const bars = barsOf(rate, stock);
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
        <label class="field">
          Mean demand in each week
          <textarea
            rows={7}
            spellcheck={false}
            value={text}
            aria-invalid={!!mistake}
            onInput={(event) => edit(event.currentTarget.value)}
          />
          <span class="mistake" role="alert">
            {mistake}
          </span>
        </label>
        <div class="field">
          Generated examples
          <div class="chips">
            {Object.entries(PRESETS).map(([name, preset]) => (
              <button key={name} type="button" aria-pressed={preset === text} onClick={() => edit(preset)}>
                {name}
              </button>
            ))}
          </div>
        </div>
        <Choice
          label="Demand"
          options={{ 'Each week': false, 'Running total': true }}
          value={cumulative}
          onChange={setCumulative}
        />
        <Slider label="Service level" shown={`${service}%`} min={50} max={99} value={service} onChange={setService} />
        <Slider label="Week" shown={`${week}`} min={1} max={means.length} value={week} onChange={setWeek} />
        <pre>
          <code>{`import { poissonQuantile }\n  from 'quantframe/arrays';\n\npoissonQuantile(${service / 100}, [${Number(rate.toPrecision(12))}]);\n// [${stock}]`}</code>
        </pre>
      </section>
      <section class="card fan">
        <header>
          <h2>{cumulative ? 'Demand so far' : 'Demand by week'}</h2>
          <Legend />
          <span class="muted">
            {count(means.length * (fan.edges.length + 1))} quantiles in {duration(fan.ms)}
          </span>
        </header>
        <FanChart fan={fan} period={week} onPeriod={setWeek} />
      </section>
      <section class="card bars">
        <header>
          <h2>{cumulative ? `Weeks 1 to ${week}` : `Week ${week}`}</h2>
          <p class="verdict muted" role="status">
            The forecast is <b>{number(rate)}</b>. A stock of <b>{plural(stock, 'unit')}</b> is enough{' '}
            <b>{(100 * bars.enough).toFixed(1)}%</b> of the time.
            {bars.width > 1 && ` Each bar is ${bars.width} units wide.`}
          </p>
        </header>
        <BarChart bars={bars} stock={stock} />
      </section>
    </main>
  );
}
