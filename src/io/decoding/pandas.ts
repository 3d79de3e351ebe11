// What pandas notes beside a Parquet or Arrow file: pandas.pydata.org/docs/development/developer.html.
import { Column } from '../../data/column.js';
import { BIGINT, type Field } from '../../data/data-type.js';
import { fromNumbers } from '../../data/numbers.js';
import { Table } from '../../data/table.js';
import type { FileSource } from './file-source.js';
import { type PeriodStarts, periodStarts } from './periods.js';

/** A RangeIndex has no column: it is stored as its bounds. */
interface Range {
  readonly name: unknown;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

interface Notes {
  readonly index: readonly (string | Range)[];
  readonly dtypes: ReadonlyMap<string, string>;
}

/** A column as users see it, and what it is made from: a column of the file, or a range. */
interface Mapped extends Field {
  readonly from: string | Range;
  readonly periods?: PeriodStarts;
}

function parseNotes(json: string): Notes | undefined {
  try {
    const { index_columns: index, columns } = JSON.parse(json);
    const dtypes = columns.map((column: Record<string, unknown>) => [column.field_name, String(column.numpy_type)]);
    return { index: index.filter(Boolean), dtypes: new Map(dtypes) };
  } catch {
    // The columns can be read without it.
    return undefined;
  }
}

/** Tools that drop rows or columns often pass the notes on as they were, so only what fits the file is believed. */
function mapColumns({ schema, numRows }: FileSource, { index, dtypes }: Notes): { levels: Mapped[]; others: Mapped[] } {
  const stored = new Map<string, Mapped>();
  for (const { name, type } of schema) {
    const periods = type.kind === 'bigint' ? periodStarts(dtypes.get(name) ?? '') : undefined;
    stored.set(name, { name, type: periods?.type ?? type, from: name, periods });
  }
  const taken = new Set(stored.keys());
  const levels = index.flatMap((level, i): Mapped[] => {
    if (typeof level !== 'string') {
      const { name, start, stop, step } = level;
      const fits = [start, stop, step].every(Number.isSafeInteger) && Math.ceil((stop - start) / step) === numRows;
      return fits && index.length === 1 && typeof name === 'string' && !taken.has(name)
        ? [{ name, type: BIGINT, from: level }]
        : [];
    }
    const column = stored.get(level);
    if (!column) return [];
    stored.delete(level);
    // The names that reset_index gives.
    const name = index.length === 1 ? 'index' : `level_${i}`;
    return [/^__index_level_\d+__$/.test(level) && !taken.has(name) ? { ...column, name } : column];
  });
  return { levels, others: [...stored.values()] };
}

function rangeColumn({ start, step }: Range, first: number, rows: number): Column {
  const numbers = new Float64Array(rows).map((_, row) => start + (first + row) * step);
  return new Column(BIGINT, [fromNumbers(BIGINT, numbers)]);
}

/** A file as pandas would show it after `reset_index`: its index comes first, and periods are the times of their starts. */
export function withPandasMetadata(file: FileSource, json: string | undefined): FileSource {
  const notes = json === undefined ? undefined : parseNotes(json);
  if (!notes) return file;
  const { levels, others } = mapColumns(file, notes);
  const byName = new Map([...levels, ...others].map((column) => [column.name, column]));
  let rows = 0;
  const firstRows = file.rowCounts.map((count) => (rows += count) - count);
  return {
    ...file,
    schema: Array.from(byName.values(), ({ name, type }) => ({ name, type })),
    index: levels.map(({ name }) => name),
    async read(partition, request) {
      const wanted = request.columns.map((name) => byName.get(name) as Mapped);
      const conditions = request.conditions.flatMap((condition) => {
        const { from, periods } = byName.get(condition.column) as Mapped;
        return typeof from === 'string' && !periods ? { ...condition, column: from } : [];
      });
      const columns = wanted.flatMap(({ from }) => (typeof from === 'string' ? from : []));
      const table = await file.read(partition, { ...request, columns, conditions });
      const columnOf = ({ from, periods }: Mapped): Column => {
        if (typeof from !== 'string') return rangeColumn(from, firstRows[partition], table.numRows);
        const column = table.column(from);
        return periods ? new Column(periods.type, () => column.chunks.map(periods.convert), column.length) : column;
      };
      return new Table(
        wanted.map((column) => [column.name, columnOf(column)] as const),
        table.numRows,
      );
    },
  };
}
