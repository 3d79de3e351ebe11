import type { Engine } from '../../api/engine/engine.js';
import { DataFrame } from '../../api/frame/data-frame.js';
import { takeTable } from '../../data/cells/take-rows.js';
import { countUp } from '../../data/order.js';
import { Table } from '../../data/table.js';
import { printName } from '../../expr/print.js';
import { findName } from '../../io/input/names.js';
import { missingRows } from '../../io/series/empty-rows.js';
import { TimeSlicer } from '../../runtime/runner.js';

/** How many of the ids with gaps are run again, to see whether those matter. */
const MOST_IDS = 100;
/** The name of an extra result, which no formula of the command line can have. */
const OWN_GAP = '`gap`';

/** The name under which a query's rows are bound. */
export const FRAME = 'files';

/** The rows that a query ran over, and how they were bound. */
export interface Loaded {
  readonly rows: Table;
  readonly id: string;
  readonly time: string;
  readonly derived: Readonly<Record<string, string>>;
  /** The columns that its formulas name. */
  readonly uses: readonly string[];
}

/** The query, to be run again. `run` runs its formulas and some more over the engine's frame. */
export interface Rerun {
  readonly engine: Engine;
  readonly history: boolean;
  readonly run: (more: Record<string, string>) => Promise<Table>;
}

/** The ids that have a missing value in one of some columns. */
function idsLacking(table: Table, id: string, names: readonly string[]): Set<unknown> {
  const ids = new Set<unknown>();
  const column = table.column(id);
  for (const name of names) for (const row of missingRows(table.column(name))) ids.add(column.get(row));
  return ids;
}

/** Some of the ids that have both a gap and a missing result. */
function suspectsOf({ rows, id }: Loaded, gappy: readonly string[], result: Table): unknown[] {
  const withGaps = idsLacking(rows, id, gappy);
  const lacking = [...idsLacking(result, 'id', result.columnNames.slice(2))];
  return lacking.filter((own) => withGaps.has(own)).slice(0, MOST_IDS);
}

/** The id with the newest row in a result of `latest`. Beside it, an id that was too old for a value still is. */
function newestId(result: Table): unknown {
  const times = result.column('time').toValues().map(Number);
  return result.column('id').get(times.indexOf(times.reduce((a, b) => Math.max(a, b))));
}

/** The rows of some ids, with only the keys and the columns in `read`. */
function rowsOf({ rows, id, time }: Loaded, read: readonly string[], wanted: ReadonlySet<unknown>): Promise<Table> {
  const ids = rows.column(id).toValues();
  const taken = countUp(rows.numRows).filter((row) => wanted.has(ids[row]));
  return new TimeSlicer().run(takeTable(rows, [...new Set([id, time, ...read])], [taken]));
}

/**
 * A warning if gaps in a column made some of a query's results missing. It runs the query again on some ids, with and
 * without their gaps filled, so a result that is missing for another reason, such as its warm-up, raises none. Nor does
 * the gap's own row in a history. This replaces the engine's frame.
 */
export async function gapWarning(
  loaded: Loaded,
  result: Table,
  { engine, history, run }: Rerun,
): Promise<string | undefined> {
  const { rows, id, time, derived, uses } = loaded;
  const read = [...new Set(uses.flatMap((name) => findName(name, rows.columnNames) ?? []))];
  const gappy = read.filter((name) => missingRows(rows.column(name)).length > 0);
  const suspects = gappy.length > 0 ? suspectsOf(loaded, gappy, result) : [];
  if (suspects.length === 0) return undefined;
  const sample = await rowsOf(loaded, read, new Set(history ? suspects : [...suspects, newestId(result)]));

  const runFilling = async (filled: readonly string[], more = {}): Promise<Table> => {
    const rawName = (name: string): string => (filled.includes(name) ? `${name}, as read` : name);
    const frame = DataFrame.from(new Table(Array.from(sample.columns, ([name, column]) => [rawName(name), column])));
    const fills = Object.fromEntries(filled.map((name) => [name, `FILL(${printName(rawName(name))})`]));
    await engine.frames.unbind(FRAME);
    await engine.frames.bind(FRAME, frame, { id, time, derived: { ...fills, ...derived } });
    return run(more);
  };
  const whole = await runFilling(gappy);
  const culprits: string[] = [];
  for (const name of gappy) {
    const trial = await runFilling(
      gappy.filter((other) => other !== name),
      { [OWN_GAP]: `ISNULL(${printName(name)})` },
    );
    const isLost = (output: string, row: number): boolean =>
      whole.column(output).get(row) !== null && !(history && trial.column(OWN_GAP).get(row));
    const outputs = whole.columnNames.slice(2);
    if (outputs.some((output) => missingRows(trial.column(output)).some((row) => isLost(output, row))))
      culprits.push(printName(name));
  }
  if (culprits.length === 0) return undefined;
  const remedies = `give a call gaps = 'skip' or a window minPeriods = k, or carry the last value on with FILL(${culprits[0]})`;
  return `gaps in ${culprits.join(', ')} made some results missing. To get values there, ${remedies}.`;
}
