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
import { isKey, refuseRow, ValueReader } from './value-reader.js';

function readValues(field: Field, values: readonly unknown[]): (StoredCell | undefined)[] {
  const reader = new ValueReader(field.name, field, values.length);
  for (let row = 0; row < values.length; row++) reader.add(row, values[row]);
  return reader.cells();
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

/** Reads row objects column by column. */
function transpose(
  rows: readonly unknown[],
  readerOf: (name: string, row: number) => ValueReader,
): Map<string, ValueReader> {
  const readers = new Map<string, ValueReader>();
  // Rows mostly have the same keys in the same order, so each column remembers the one that followed it.
  let first: ValueReader | undefined;
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row] as Record<string, unknown>;
    if (typeof cells !== 'object' || cells === null) refuseRow(row, 'is not an object.');
    let previous: ValueReader | undefined;
    let reader = first;
    for (const name in cells) {
      if (reader === undefined || reader.name !== name) {
        reader = readers.get(name) ?? readerOf(name, row);
        readers.set(name, reader);
        if (previous) previous.next = reader;
        else first = reader;
      }
      reader.add(row, cells[name]);
      previous = reader;
      reader = reader.next;
    }
  }
  return readers;
}

function checkKeys({ name }: Field, keys: readonly unknown[], length: number): void {
  for (let row = 0; row < length; row++) if (!isKey(keys[row])) refuseRow(row, `has no ${name}.`);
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
    return refuseRow(row, `has a column ${name}, which the frame does not store. ${suggest(name, names)}`);
  };
  const isTable = rows instanceof Table;
  const length = isTable ? rows.numRows : rows.length;
  const cells = new Map<string, (StoredCell | undefined)[]>();
  const isValue = (name: string): boolean => name !== id.name && name !== time.name;
  const readerOf = (name: string, row: number) =>
    new ValueReader(name, fieldOf(name, row), length, { asDoubles: isValue(name) });
  const readers = isTable ? undefined : transpose(rows, readerOf);
  readers?.forEach((reader, name) => void cells.set(name, reader.cells()));
  for (const [name, column] of isTable ? rows.columns : []) {
    const field = fieldOf(name);
    // NaN clears a cell as null does, so numbers need no reading.
    const isDoubles = isValue(name) && field.type.kind === 'float' && column.type.kind === 'float';
    cells.set(name, isDoubles ? (column.toArray() as never) : readColumn(field, column as Column));
  }
  const keysOf = (field: Field): unknown[] => {
    const { name } = field;
    const given = cells.get(name) ?? (ABSENT_KEYS.has(name) ? Array(length).fill(ABSENT_KEYS.get(name)) : []);
    if (!readers?.get(name)?.areKeys) checkKeys(field, given, length);
    cells.delete(name);
    return given;
  };
  const ids = keysOf(id) as Id[];
  return { ids, times: keysOf(time) as StoredTime[], deletes: new Uint8Array(length).fill(+deletes), cells };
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
