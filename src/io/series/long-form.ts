import { isMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { STRING } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { Table } from '../../data/table.js';
import { take } from '../../data/take.js';
import { stack } from './stack.js';

/** One column of a wide file: a field of one series. */
export interface WideColumn {
  readonly id: string;
  readonly name: string;
  readonly column: Column;
}

/** Thousands of files need a column that repeats their name, and chunks never change, so they share its codes. */
let zeros: WeakRef<Int32Array> | undefined;

/** The same text in every row. */
export function constantColumn(text: string, length: number): Column {
  let codes = zeros?.deref();
  if (!codes || codes.length < length) zeros = new WeakRef((codes = new Int32Array(length)));
  return new Column(STRING, [{ values: codes.subarray(0, length), dictionary: [text] }]);
}

/** Series that stand side by side, one under another. A row in which a series has no value is not a row of it. */
export function toLongForm(idName: string, [timeName, time]: [string, Column], columns: readonly WideColumn[]): Table {
  const times = flatten(time);
  const byId = new Map<string, WideColumn[]>();
  for (const column of columns) byId.set(column.id, [...(byId.get(column.id) ?? []), column]);
  const present = new Int32Array(time.length);
  const files = Array.from(byId, ([id, fields]) => {
    const chunks = fields.map(({ column }) => flatten(column));
    let count = 0;
    for (let row = 0; row < time.length; row++) {
      for (const chunk of chunks) {
        if (isMissing(chunk, row)) continue;
        present[count++] = row;
        break;
      }
    }
    const rows = present.subarray(0, count);
    const table = new Table([
      [idName, constantColumn(id, count)],
      [timeName, new Column(time.type, [take(times, rows)])],
      ...fields.map(({ name, column }, i) => [name, new Column(column.type, [take(chunks[i], rows)])] as const),
    ]);
    return { name: `column ${id}`, table };
  });
  return stack(files);
}
