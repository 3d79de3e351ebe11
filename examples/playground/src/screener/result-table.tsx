import './result-table.css';
import { useMemo, useRef, useState } from 'preact/hooks';
import { amount, change, moment, number } from '../format';
import { useSize } from '../use-size';
import { orderRows, type Sorting } from './ordering';
import type { View } from './session/worker';
import { choose, chosenId } from './state';

const HEADINGS = { id: 'Id', price: 'Price', change: 'Change', value: 'Value', decile: 'Decile' };
/** As in result-table.css. Only the rows in sight, and a few beyond, are in the document. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 8;

function Headings({ sorting, onSort }: { sorting: Sorting; onSort: (sorting: Sorting) => void }) {
  const cells = (Object.keys(HEADINGS) as Sorting['by'][]).map((by) => {
    const active = by === sorting.by;
    const descending = active ? !sorting.descending : by !== 'id' && by !== 'decile';
    return (
      <th key={by} scope="col" aria-sort={active ? (sorting.descending ? 'descending' : 'ascending') : undefined}>
        <button type="button" onClick={() => onSort({ by, descending })}>
          {HEADINGS[by]}
        </button>
      </th>
    );
  });
  return (
    <thead>
      <tr aria-rowindex={1}>{cells}</tr>
    </thead>
  );
}

function Cells({ view: { newest, dated }, row }: { view: View; row: number }) {
  const [price, moved, value, decile] = [newest.price[row], newest.change[row], newest.value[row], newest.decile[row]];
  // The engine gives nothing for an id whose rows stopped well before the others'.
  if (Number.isNaN(price) && Number.isNaN(value)) {
    return (
      <td colSpan={4} class="muted">
        No price after {moment(newest.time[row], dated)}
      </td>
    );
  }
  return (
    <>
      <td>{amount(price)}</td>
      <td class={moved > 0 ? 'up' : moved < 0 ? 'down' : 'muted'}>{change(moved)}</td>
      <td>{number(value)}</td>
      <td>
        <span class="decile" data-decile={decile} style={{ background: `var(--decile-${decile})` }}>
          {number(decile)}
        </span>
      </td>
    </>
  );
}

function Row({ view, row, place }: { view: View; row: number; place: number }) {
  const id = view.newest.id[row];
  return (
    <tr id={`row-${row}`} aria-rowindex={place + 2} aria-selected={id === chosenId.value} onClick={() => choose(id)}>
      <td title={id}>{id}</td>
      <Cells view={view} row={row} />
    </tr>
  );
}

/** Each id's newest values. The arrow keys, or a click, choose the id to chart. */
export function ResultTable({ view }: { view: View }) {
  const { newest, dated } = view;
  const [sorting, setSorting] = useState<Sorting>({ by: 'value', descending: true });
  const [filter, setFilter] = useState('');
  const [scrolled, setScrolled] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const inSight = Math.floor(useSize(scroller).height / ROW_HEIGHT) - 1;
  const rows = useMemo(() => orderRows(newest, sorting, filter), [newest, sorting, filter]);
  const first = Math.max(0, Math.min(Math.floor(scrolled / ROW_HEIGHT), rows.length - inSight) - SPARE_ROWS);
  const drawn = rows.slice(first, first + inSight + 2 * SPARE_ROWS);
  const chosen = newest.id.indexOf(chosenId.value as string);

  const onKeyDown = (event: KeyboardEvent) => {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: inSight, PageUp: -inSight, End: Infinity, Home: -Infinity };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined || rows.length === 0) return;
    event.preventDefault();
    const place = Math.max(0, Math.min(rows.indexOf(chosen) + step, rows.length - 1));
    choose(newest.id[rows[place]]);
    const top = Math.max((place + 1 - inSight) * ROW_HEIGHT, Math.min(scrolled, place * ROW_HEIGHT));
    scroller.current?.scrollTo({ top });
  };

  return (
    <section class="card result-table">
      <header>
        <h2>Screener</h2>
        <span class="muted">
          {moment(
            newest.time.reduce((a, b) => Math.max(a, b)),
            dated,
          )}
        </span>
        <input
          type="search"
          aria-label="Find an id"
          placeholder="Find an id"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </header>
      <div class="scroller" ref={scroller} onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}>
        <table
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern allows it on a table
          role="grid"
          tabIndex={0}
          aria-label="Newest values"
          aria-rowcount={rows.length + 1}
          aria-activedescendant={drawn.includes(chosen) ? `row-${chosen}` : undefined}
          onKeyDown={onKeyDown}
          style={{ '--above': first, '--below': rows.length - first - drawn.length }}
        >
          <Headings sorting={sorting} onSort={setSorting} />
          <tbody>
            {drawn.map((row, i) => (
              <Row key={first + i} view={view} row={row} place={first + i} />
            ))}
          </tbody>
        </table>
        {rows.length === 0 && <p class="empty">No id contains “{filter}”.</p>}
      </div>
    </section>
  );
}
