import './styles/table-card.css';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { number } from './format';

type Cell = string | number | null;

/** A column: its heading, each row's cell, and how its numbers are shown. */
export type TableColumn<Row> = readonly [name: string, cell: (row: Row) => Cell, format?: (value: number) => string];

interface Props<Row> {
  readonly title: string;
  readonly columns: readonly TableColumn<Row>[];
  readonly rows: readonly Row[];
  readonly isChosen?: (row: Row) => boolean;
  readonly onChoose?: (row: Row) => void;
  /** More for the header. */
  readonly children?: ComponentChildren;
  readonly footer?: string;
  readonly class: string;
}

const COPIED_MS = 1500;
/** A spreadsheet reads numbers with the decimal mark of its owner's language. */
const DECIMAL_MARK = (0.5).toLocaleString().includes(',') ? ',' : '.';

/** A cell for the clipboard. Text that a spreadsheet would run, or take for quoted, gets an apostrophe. */
function copied(cell: Cell): string {
  if (typeof cell === 'string') return cell.replace(/\s+/g, ' ').replace(/^(?= ?["=+\-@＝＋－＠])/, "'");
  return Number.isFinite(cell) ? String(Number(cell?.toPrecision(12))).replace('.', DECIMAL_MARK) : '';
}

function CopyButton({ title, cells }: { title: string; cells: readonly Cell[][] }) {
  const [outcome, setOutcome] = useState<string>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(cells.map((row) => `${row.map(copied).join('\t')}\n`).join(''));
      setOutcome('Copied');
    } catch {
      setOutcome('The browser refused');
    }
    setTimeout(() => setOutcome(undefined), COPIED_MS);
  };
  return (
    <button type="button" class="copy" title={`Copy “${title}” for a spreadsheet`} aria-live="polite" onClick={copy}>
      {outcome ?? 'Copy'}
    </button>
  );
}

/** A small table in a card, which can be copied into a spreadsheet. */
export function TableCard<Row>(props: Props<Row>) {
  const { title, columns, rows, isChosen, onChoose, children, footer } = props;
  const cells = rows.map((row) => columns.map(([, cell]) => cell(row)));
  const alignment = columns.map((_, i) => (cells.some((row) => typeof row[i] === 'string') ? 'text' : undefined));
  const shown = (cell: Cell, column: number): string => {
    if (typeof cell === 'string') return cell;
    return cell === null || Number.isNaN(cell) ? number(null) : (columns[column][2] ?? number)(cell);
  };
  return (
    <section class={`card table-card ${props.class}`}>
      <header>
        <h2>{title}</h2>
        {children}
        <CopyButton title={title} cells={[columns.map(([heading]) => heading), ...cells]} />
      </header>
      <div class="scroller">
        <table aria-label={title}>
          <thead>
            <tr>
              {columns.map(([heading], i) => (
                <th key={i} class={alignment[i]}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, r) => (
              <tr key={r} aria-current={isChosen?.(row)} onClick={() => onChoose?.(row)}>
                {cells[r].map((cell, i) => (
                  <td key={i} class={alignment[i]}>
                    {i === 0 && onChoose ? <button type="button">{shown(cell, i)}</button> : shown(cell, i)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {footer && <footer class="muted">{footer}</footer>}
    </section>
  );
}
