import { useRef } from 'preact/hooks';
import { Chips } from '../chips';
import { Editor } from '../editor/editor';
import { PAUSE_MS } from '../editor/formula-field';
import { plural } from '../format';
import { Timings } from '../timings';
import { EXAMPLES } from './examples';
import { dataset, formula, functions, problem, run, runs, tickMs, view } from './state';

function QueryTimings() {
  const { times, rows = 0, newest } = view.value ?? {};
  const figures: [string, number | undefined][] = [
    [`History, ${plural(rows, 'row')}`, times?.history],
    [`Newest, ${plural(newest?.id.length ?? 0, 'id')}`, times?.newest],
    ['Last tick', tickMs.value],
  ];
  return <Timings figures={figures.slice(0, dataset.value?.files ? 2 : 3)} busy={runs.value > 0} />;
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
        <Chips examples={EXAMPLES} text={formula.value} onChoose={(text) => change(text, 0)} />
      </div>
      <QueryTimings />
    </section>
  );
}
