import './candles.css';
import { signal } from '@preact/signals';
import { wrap } from 'comlink';
import { Choice } from '../choice';
import { FormulaField } from '../editor/formula-field';
import type { Vocabulary } from '../editor/types';
import { duration } from '../format';
import { linked, linkedChoice } from '../link';
import { PauseButton, paused } from '../pause-button';
import { useAnswer } from '../use-answer';
import { useTicks } from '../use-ticks';
import { CandleChart } from './chart';
import { BELOW, OVER } from './examples';
import { IDS } from './ticks';
import type { Chart, Session } from './worker';

const VIEW = 'candles';
const TICK_MS = 400;
const FRAMES = { '1 min': 'm1', '5 min': 'm5', '15 min': 'm15' };

const session = wrap<Session>(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));

const id = linkedChoice('id', IDS, IDS[0], VIEW);
const frame = linkedChoice('bars', Object.values(FRAMES), 'm1', VIEW);
const over = linked('over', OVER.Bollinger, VIEW);
const below = linked('below', BELOW.RSI, VIEW);
const vocabulary = signal<Vocabulary>();
const chart = signal<Chart>();
const tickMs = signal<number>();

async function show(): Promise<void> {
  chart.value = await session.show({ id: id.value, frame: frame.value }, over.value, below.value);
}

async function tick(): Promise<void> {
  if (paused.value || document.hidden) return;
  ({ chart: chart.value, ms: tickMs.value } = await session.tick());
}

function Times() {
  return (
    <p class="times muted">
      History <b>{chart.value ? duration(chart.value.ms) : '–'}</b> Last tick{' '}
      <b>{tickMs.value === undefined ? '–' : duration(tickMs.value)}</b>
    </p>
  );
}

/** Candles that are made from live ticks, with indicators over them and below them. */
export function Candles() {
  useTicks(tick, TICK_MS);
  const { busy } = useAnswer(show, [id.value, frame.value, over.value, below.value]);
  return (
    <main class="candles" aria-busy={busy}>
      <section class="data-bar" aria-label="Data">
        <p class="origin">
          <strong>Generated ticks</strong>
        </p>
        <Choice
          label="Id"
          options={Object.fromEntries(IDS.map((name) => [name, name]))}
          value={id.value}
          onChange={(value) => (id.value = value)}
        />
        <Choice
          label="Length of a bar"
          options={FRAMES}
          value={frame.value}
          onChange={(value) => (frame.value = value)}
        />
        <PauseButton />
        <Times />
      </section>
      <section class="card formula" aria-label="Indicators">
        <FormulaField
          label="Over the candles"
          formula={over}
          examples={OVER}
          problem={chart.value?.over.problem}
          vocabulary={vocabulary.value}
        />
        <FormulaField
          label="Below them"
          formula={below}
          examples={BELOW}
          problem={chart.value?.below.problem}
          vocabulary={vocabulary.value}
        />
      </section>
      {chart.value ? (
        <CandleChart chart={chart.value} />
      ) : (
        <p class="card empty">
          <span class="working">Making bars…</span>
        </p>
      )}
    </main>
  );
}

session.vocabulary().then((names) => (vocabulary.value = names));
