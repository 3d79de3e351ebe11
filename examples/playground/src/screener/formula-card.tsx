import './formula-card.css';
import { useRef } from 'preact/hooks';
import { Editor } from '../editor/editor';
import { duration, plural } from '../format';
import { EXAMPLES } from './examples';
import { dataset, formula, functions, problem, run, runs, tickMs, view } from './state';

/** How long typing must pause before the formula runs. */
const PAUSE_MS = 250;

function Timings() {
  const { times, rows = 0, newest } = view.value ?? {};
  const figures: [string, number | undefined][] = [
    [`History, ${plural(rows, 'row')}`, times?.history],
    [`Newest, ${plural(newest?.id.length ?? 0, 'id')}`, times?.newest],
    ['Last tick', tickMs.value],
  ];
  return (
    <dl class="timings" aria-label="Time taken" aria-busy={runs.value > 0}>
      {figures.slice(0, dataset.value?.files ? 2 : 3).map(([name, ms]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{ms === undefined ? '–' : duration(ms)}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The editor, with examples and the time that each query took. */
export function FormulaCard() {
  const timer = useRef(0);
  const change = (text: string, wait: number) => {
    formula.value = text;
    clearTimeout(timer.current);
    timer.current = window.setTimeout(run, wait);
  };
  return (
    <section class="card formula" aria-label="Formula">
      <div class="writing">
        <Editor
          text={formula.value}
          problem={problem.value}
          vocabulary={{ functions: functions.value, columns: dataset.value?.columns ?? [] }}
          onChange={(text) => change(text, PAUSE_MS)}
          onSubmit={(text) => change(text, 0)}
        />
        <div class="chips">
          {Object.entries(EXAMPLES).map(([name, text]) => (
            <button key={name} type="button" aria-pressed={text === formula.value} onClick={() => change(text, 0)}>
              {name}
            </button>
          ))}
        </div>
      </div>
      <Timings />
    </section>
  );
}
