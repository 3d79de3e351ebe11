import './result-table.css';
import { useMemo, useRef, useState } from 'preact/hooks';
import { amount, brief, change, count, moment, number, plural, truth } from '../format';
import { useSize } from '../use-size';
import { HEADINGS, orderRows, type Sorting, sortingOf } from './ordering';
import type { View } from './session/worker';
import { choose, chosenId, filter, sorting } from './state';

/** As in result-table.css. Only the rows in sight, and a few beyond, are in the document. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 8;

function Headings({ hasDeciles }: { hasDeciles: boolean }) {
  const now = sortingOf(sorting.value);
  const cells = (Object.keys(HEADINGS) as Sorting['by'][]).slice(0, hasDeciles ? 5 : 4).map((by) => {
    const active = by === now.by;
    const descending = active ? !now.descending : by !== 'id' && by !== 'decile';
    return (
      <th key={by} scope="col" aria-sort={active ? (now.descending ? 'descending' : 'ascending') : undefined}>
        <button type="button" onClick={() => (sorting.value = descending ? `-${by}` : by)}>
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

function Cells({ view: { newest, dated, kind }, row }: { view: View; row: number }) {
  const [price, moved, value, decile] = [newest.price[row], newest.change[row], newest.value[row], newest.decile[row]];
  // The engine gives nothing for an id whose rows stopped well before the others'.
  if (Number.isNaN(price) && Number.isNaN(value) && !newest.text[row]) {
    return (
      <td colSpan={kind === 'number' ? 4 : 3} class="muted">
        No price after {moment(newest.time[row], dated)}
      </td>
    );
  }
  return (
    <>
      <td>{brief(price, amount)}</td>
      <td class={moved > 0 ? 'up' : moved < 0 ? 'down' : 'muted'}>{change(moved)}</td>
      {kind === 'text' && (
        <td class="text" title={newest.text[row] ?? undefined}>
          {newest.text[row] ?? number(null)}
        </td>
      )}
      {kind === 'condition' && <td>{truth(value)}</td>}
      {kind === 'number' && <td title={number(value)}>{brief(value)}</td>}
      {kind === 'number' && (
        <td>
          <span class="decile" data-decile={decile} style={{ background: `var(--decile-${decile})` }}>
            {number(decile)}
          </span>
        </td>
      )}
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

/** The rows in order. While `isHeld`, ticks leave the order alone, so that no row moves from under the pointer. */
function useOrder(view: View, isHeld: boolean): number[] {
  const ticked = useRef(view);
  if (!isHeld) ticked.current = view;
  const [by, needle] = [sorting.value, filter.value];
  return useMemo(() => orderRows(view, sortingOf(by), needle), [ticked.current, view.run, by, needle]);
}

/** Each id's newest values. The arrow keys, or a click, choose the id to chart. */
export function ResultTable({ view }: { view: View }) {
  const { newest, dated, kind } = view;
  const [isPointedAt, setPointedAt] = useState(false);
  // Keys and fingers do not hover, so they hold the order until the focus leaves.
  const [isWalked, setWalked] = useState(false);
  const [scrolled, setScrolled] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const inSight = Math.floor(useSize(scroller).height / ROW_HEIGHT) - 1;
  const rows = useOrder(view, isPointedAt || isWalked);
  const passing = newest.value.filter((value) => value === 1).length;
  const first = Math.max(0, Math.min(Math.floor(scrolled / ROW_HEIGHT), rows.length - inSight) - SPARE_ROWS);
  const drawn = rows.slice(first, first + inSight + 2 * SPARE_ROWS);
  const chosen = newest.id.indexOf(chosenId.value as string);

  const onKeyDown = (event: KeyboardEvent) => {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: inSight, PageUp: -inSight, End: Infinity, Home: -Infinity };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined || rows.length === 0) return;
    event.preventDefault();
    setWalked(true);
    const place = Math.max(0, Math.min(rows.indexOf(chosen) + step, rows.length - 1));
    choose(newest.id[rows[place]]);
    const top = Math.max((place + 1 - inSight) * ROW_HEIGHT, Math.min(scrolled, place * ROW_HEIGHT));
    scroller.current?.scrollTo({ top });
  };

  return (
    <section class="card result-table">
      <header>
        <h2>{kind === 'condition' ? `${count(passing)} of ${plural(newest.id.length, 'id')} pass` : 'Screener'}</h2>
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
          value={filter}
          onInput={(event) => (filter.value = event.currentTarget.value)}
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
          onBlur={() => setWalked(false)}
          onPointerUp={({ pointerType }) => pointerType === 'touch' && setWalked(true)}
          onPointerEnter={() => setPointedAt(true)}
          onPointerLeave={() => setPointedAt(false)}
          style={{ '--above': first, '--below': rows.length - first - drawn.length }}
        >
          <Headings hasDeciles={kind === 'number'} />
          <tbody>
            {drawn.map((row, i) => (
              <Row key={first + i} view={view} row={row} place={first + i} />
            ))}
          </tbody>
        </table>
        {rows.length === 0 && (
          <p class="empty">{filter.value ? `No id in the list contains “${filter}”.` : 'No id passes now.'}</p>
        )}
      </div>
    </section>
  );
}
