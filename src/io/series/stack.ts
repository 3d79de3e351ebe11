import { cast } from '../../data/cells/cast.js';
import { allocate, type Chunk, isMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { BIGINT, type DataType, FLOAT, isNumeric, isTemporal, typeName } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { stepOf } from '../../data/time/time.js';
import { finish } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { findName } from '../input/names.js';
import type { FileTable } from './file-table.js';

function missingChunk(type: DataType, length: number): Chunk {
  if (type.kind === 'float') return { values: new Float64Array(length).fill(Number.NaN) };
  const dictionary = type.kind === 'string' ? [] : undefined;
  return { values: allocate(type, length), validity: new Uint8Array((length + 7) >>> 3), dictionary };
}

function isBlank({ chunks }: Column): boolean {
  return chunks.every((chunk) => chunk.values.every((_, row) => isMissing(chunk, row)));
}

/** The type that holds the values of both, if there is one. */
function wider(a: DataType, b: DataType): DataType | undefined {
  if (a === b) return a;
  if (a.kind === 'timestamp' && b.kind === 'timestamp' && a.zone !== b.zone) {
    return { kind: 'timestamp', unit: (stepOf(a) <= stepOf(b) ? a : b).unit };
  }
  if (typeName(a) === typeName(b)) return a;
  if (isTemporal(a) && isTemporal(b)) return stepOf(a) <= stepOf(b) ? a : b;
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  return a.kind === 'float' || b.kind === 'float' ? FLOAT : BIGINT;
}

function stackColumn(name: string, files: readonly FileTable[], parts: readonly (Column | undefined)[]): Column {
  const present = parts.filter((part) => part !== undefined);
  // A column without values shows no type, so it takes that of the other files. Asking may read it, so ask late.
  const telling = present.every((part) => wider(part.type, present[0].type))
    ? present
    : present.filter((part) => !isBlankSafely(part));
  const type = telling.reduce((sofar, part) => wider(sofar, part.type) ?? sofar, (telling[0] ?? present[0]).type);
  const chunksOf = (part: Column | undefined, i: number): readonly Chunk[] => {
    if (part && typeName(part.type) === typeName(type)) return part.chunks;
    if (part && wider(part.type, type)) return finish(cast(part, type, `Column ${name}`)).chunks;
    if (!part || isBlank(part)) return [missingChunk(type, files[i].table.numRows)];
    const [one, other] = [parts.indexOf(telling[0]), i].map((at) => files[at].name ?? `input ${at + 1}`);
    const problem = `Column ${name} is ${typeName(type)} in ${one}, but ${typeName(part.type)} in ${other}.`;
    throw new QuantframeError('TYPE_MISMATCH', problem);
  };
  const length = files.reduce((sum, { table }) => sum + table.numRows, 0);
  return new Column(type, () => parts.flatMap(chunksOf), length);
}

/** An unreadable column is not blank, and its error waits until the column is used. */
function isBlankSafely(column: Column): boolean {
  try {
    return isBlank(column);
  } catch {
    return false;
  }
}

/** The rows of several files in turn. Columns are matched by name in any letter case, and are missing where absent. */
export function stack(files: readonly FileTable[]): Table {
  if (files.length === 1) return files[0].table;
  const parts = new Map<string, (Column | undefined)[]>();
  files.forEach(({ table }, i) => {
    const earlier = [...parts.keys()].filter((name) => !table.columns.has(name));
    for (const [written, column] of table.columns) {
      const name = parts.has(written) ? written : (findName(written, earlier) ?? written);
      if (!parts.has(name)) parts.set(name, new Array(files.length).fill(undefined));
      (parts.get(name) as Column[])[i] = column;
    }
  });
  return new Table(Array.from(parts, ([name, columns]) => [name, stackColumn(name, files, columns)]));
}
