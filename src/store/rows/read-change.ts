import { isValid } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { type Field, isTemporal, TIMESTAMP, typeName } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { Table } from '../../data/table.js';
import { formatIsoTime } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { suggest } from '../../errors/suggest.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { isWide } from '../../runtime/panel/times.js';
import { ABSENT_KEYS } from '../absent-keys.js';
import type { Change, RowsInput } from '../change.js';
import { cellReader, type StoredCell, wantedBy } from './cells.js';
import { concatEdits, type Edits } from './edits.js';
import type { Id } from './ids.js';
import type { Layout } from './rows.js';

function refuse(row: number, problem: string): never {
  throw new QuantframeError('BAD_ROW', `The row at index ${row} ${problem} Nothing was changed.`);
}

/** Values as a column's cells, in place. */
function readValues(field: Field, values: unknown[]): (StoredCell | undefined)[] {
  const read = cellReader(field);
  const [isFloat, isText] = [field.type.kind === 'float', field.type.kind === 'string'];
  // The rows of a batch mostly share one Date.
  let last: unknown;
  let cell: StoredCell | undefined;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if ((isFloat && typeof value === 'number') || value === undefined || value === null) continue;
    if (isText && typeof value === 'string') continue;
    if (value !== last) cell = Number.isNaN(value) ? null : read(value);
    last = value;
    if (cell === undefined) {
      const shown = typeof value === 'bigint' || typeof value === 'number' ? value : JSON.stringify(value);
      refuse(row, `has ${String(shown).slice(0, 80)} for ${field.name}, which takes ${wantedBy(field)}.`);
    }
    values[row] = cell;
  }
  return values as StoredCell[];
}

/** The cells of a table's column, as `field` stores them. */
export function readColumn(field: Field, column: Column): (StoredCell | undefined)[] {
  if (!isTemporal(column.type)) return readValues(field, column.toValues());
  const chunk = flatten(column);
  const stored = isWide(column.type) ? chunk.values : toNumbers(chunk);
  const times = new Array<StoredTime | null>(stored.length);
  for (let row = 0; row < times.length; row++) times[row] = isValid(chunk.validity, row) ? stored[row] : null;
  if (typeName(column.type) === typeName(field.type)) return times;
  // Text keeps the digits that a Date would lose.
  const texts = new Map(Array.from(new Set(times), (t) => [t, t === null ? t : formatIsoTime(column.type, t)]));
  const spelled = times.map((time) => texts.get(time));
  return readValues(field, spelled);
}

/** The values of row objects, column by column. */
function transpose(rows: readonly unknown[], check: (name: string, row: number) => unknown): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  // Rows mostly have the same keys in the same order, so each position remembers its last column.
  const [names, lists]: [string[], unknown[][]] = [[], []];
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row] as Record<string, unknown>;
    if (typeof cells !== 'object' || cells === null) refuse(row, 'is not an object.');
    let position = 0;
    for (const name in cells) {
      if (names[position] !== name) {
        check(name, row);
        if (!columns.has(name)) columns.set(name, new Array(rows.length));
        [names[position], lists[position]] = [name, columns.get(name) as unknown[]];
      }
      lists[position++][row] = cells[name];
    }
  }
  return columns;
}

function checkKeys({ name }: Field, keys: readonly unknown[], length: number): void {
  for (let row = 0; row < length; row++) {
    const key = keys[row];
    if (typeof key === 'number' ? !Number.isFinite(key) : key === undefined || key === null)
      refuse(row, `has no ${name}.`);
  }
}

function readRows({ id, time, fields }: Layout, input: RowsInput, deletes: boolean): Edits {
  const isLone = !Array.isArray(input) && [id, time].some(({ name }) => Object.hasOwn(input ?? {}, name));
  const rows = isLone ? [input] : input;
  if (!(rows instanceof Table || Array.isArray(rows))) {
    const row = `{ ${id.name}, ${time.name}, … }`;
    throw new QuantframeError('BAD_ARGUMENT', `Give a Table, a list of rows, or one row: ${row}.`);
  }
  const fieldOf = (name: string, row = 0): Field => {
    const field = name === id.name ? id : name === time.name ? time : fields.find((own) => own.name === name);
    if (field) return field;
    const names = [id, time, ...fields].map((own) => own.name);
    return refuse(row, `has a column ${name}, which the frame does not store. ${suggest(name, names)}`);
  };
  const isTable = rows instanceof Table;
  const length = isTable ? rows.numRows : rows.length;
  const cells = new Map<string, (StoredCell | undefined)[]>();
  const absent = ({ name }: Field): unknown[] =>
    ABSENT_KEYS.has(name) ? Array(length).fill(ABSENT_KEYS.get(name)) : [];
  let ids = absent(id);
  let times = absent(time);
  (isTable ? rows.columns : transpose(rows, fieldOf)).forEach((given: Column<unknown> | unknown[], name: string) => {
    const field = fieldOf(name);
    let read: (StoredCell | undefined)[];
    if (Array.isArray(given)) read = readValues(field, given);
    // NaN clears a cell as null does, so numbers need no reading.
    else if (field.type.kind === 'float' && given.type.kind === 'float' && field !== id && field !== time)
      read = given.toArray() as never;
    else read = readColumn(field, given as Column);
    if (name === id.name) ids = read;
    else if (name === time.name) times = read;
    else cells.set(name, read);
  });
  checkKeys(id, ids, length);
  checkKeys(time, times, length);
  return { ids: ids as Id[], times: times as StoredTime[], deletes: new Uint8Array(length).fill(+deletes), cells };
}

/** The time that a change advances to, in milliseconds since 1970, or -Infinity. */
export function readAdvance({ time }: Layout, { advance }: Change): number {
  if (advance === undefined) return -Infinity;
  if (!isTemporal(time.type)) {
    throw new QuantframeError('BAD_ARGUMENT', `advance needs dates or timestamps, and ${time.name} holds numbers.`);
  }
  const field = { name: time.name, type: TIMESTAMP };
  const read = cellReader(field)(advance);
  if (read !== undefined) return read as number;
  throw new QuantframeError('BAD_ARGUMENT', `advance takes ${wantedBy(field)}, not ${String(advance).slice(0, 80)}.`);
}

/** Checks a change's rows against a frame's columns, and copies them. */
export function readChange(layout: Layout, change: Change): Edits {
  checkOptions('a change', change, ['upsert', 'delete', 'advance']);
  const edits: Edits[] = [];
  if (change.delete !== undefined) edits.push(readRows(layout, change.delete, true));
  if (change.upsert !== undefined) edits.push(readRows(layout, change.upsert, false));
  if (edits.length > 0 || change.advance !== undefined) return concatEdits(edits);
  throw new QuantframeError('BAD_ARGUMENT', 'A change needs rows to upsert or to delete.');
}
