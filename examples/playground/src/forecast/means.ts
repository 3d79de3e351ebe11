import type { Table } from 'quantframe';
import { count } from '../format';
import { LONGEST_SETTING } from '../link';
import { type Cells, countsUp, numberColumns, readCells } from './cells';
import { type Settings, Unreadable, unreadable } from './settings';

/** The most weeks that are read. */
export const MOST_WEEKS = 1000;
/** Their total must stay within the rates that the Poisson functions are accurate for. */
const HIGHEST_MEAN = 1e6;

/** Each week's forecast, which is NaN where its cell is blank. */
export interface Weeks {
  readonly means: number[];
  /** The heading of the forecasts. */
  readonly heading?: string;
  /** The text of the first column, if that names the weeks. */
  readonly labels?: string[];
}

/** What some text holds, or else what is wrong with it. `columns` are those that could be the forecasts. */
export interface Reading {
  readonly columns: readonly string[];
  readonly weeks?: Weeks;
  readonly mistake?: Unreadable;
}

const numbersOf = (table: Table, name: string): number[] =>
  Array.from(table.column(name), (cell) => Number(cell ?? Number.NaN));

/** The one column of numbers besides the weeks' own. */
function soleColumn(table: Table, columns: readonly string[]): string {
  const [first] = table.columnNames;
  const numbersWeeks = () => /^(week|wk|period)s?\b/i.test(first) || countsUp(numbersOf(table, first));
  const rest = columns.length > 1 && columns[0] === first && numbersWeeks() ? columns.slice(1) : columns;
  if (rest.length === 1) return rest[0];
  if (rest.length > 1) throw new Unreadable('There are several columns of numbers. Choose the forecasts.', 'column');
  throw new Unreadable(
    'There is no column of numbers. If a line has several cells, choose the separator.',
    'separator',
  );
}

/** The weeks of a table that has them side by side: in its only row, or in the one under their numbers. */
function weeksAcross({ table, hasHeader, rows }: Cells, columns: string[]): Weeks | undefined {
  if (columns.length < 3 || table.numRows > 2) return undefined;
  const [top, bottom] = [0, -1].map((row) => columns.map((name) => numbersOf(table, name).at(row) as number));
  if (table.numRows === 1) return { means: top, labels: hasHeader ? columns : undefined };
  // Without tabs, two lines may as well be one list.
  return !hasHeader && rows.includes('\t') && countsUp(top) ? { means: bottom, labels: top.map(String) } : undefined;
}

/** The weeks of a table that has a row for each. */
async function weeksDown({ table, hasHeader, read, rows }: Cells, name: string): Promise<Weeks> {
  const [first, second] = table.columnNames;
  // The reader leaves out an empty row of several cells. Where no text names the weeks, later ones would move up.
  if (second && numberColumns(table).includes(first) && /\d[^\d\n]*\n[\t;, "]*\n[\s;,"]*\d/.test(rows)) {
    throw new Unreadable('An empty row stands among the weeks. Fill it in, or remove it.');
  }
  const texts = first === name ? undefined : (await read({ text: [first] })).column(first);
  const labels = texts && Array.from(texts, (cell) => String(cell ?? ''));
  return { means: numbersOf(table, name), heading: hasHeader ? name : undefined, labels };
}

function checked(weeks: Weeks): Weeks {
  const { means, labels } = weeks;
  if (means.filter((mean) => !Number.isNaN(mean)).length < 2) throw new Unreadable('Give at least two forecasts.');
  if (means.length > MOST_WEEKS) throw new Unreadable(`Give at most ${count(MOST_WEEKS)} forecasts.`);
  const total = labels?.find((label) => /^(grand |sub)?(totals?|sum)\b/i.test(label));
  if (total) throw new Unreadable(`“${total}” is not a week. Remove its row.`);
  const bad = means.findIndex((mean) => mean < 0 || mean > HIGHEST_MEAN);
  if (bad < 0) return weeks;
  throw new Unreadable(`Week ${bad + 1} has ${means[bad]}, which is not from 0 to ${count(HIGHEST_MEAN)}.`);
}

/** The forecasts in typed or pasted text: a line of them, a column, or a table that has such a column. */
export async function readMeans(text: string, settings: Settings): Promise<Reading> {
  let columns: string[] = [];
  try {
    if (text.length > LONGEST_SETTING) throw new Unreadable(`Give at most ${count(LONGEST_SETTING)} characters.`);
    if (!/\d/.test(text)) throw new Unreadable('Give at least two forecasts.');
    const cells = await readCells(text, settings);
    columns = numberColumns(cells.table);
    const chosen = columns.find((name) => name === settings.column);
    const across = chosen ? undefined : weeksAcross(cells, columns);
    return { columns, weeks: checked(across ?? (await weeksDown(cells, chosen ?? soleColumn(cells.table, columns)))) };
  } catch (error) {
    return { columns, mistake: unreadable(error) };
  }
}
