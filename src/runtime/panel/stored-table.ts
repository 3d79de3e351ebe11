import { flattened } from '../../data/cells/columns.js';
import { sliceChunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { keyColumns } from '../key-columns.js';
import { lengthsOf, type Panel, rowsOf, type Segment } from './panel.js';

/** Views of fewer rows than this cost later steps more than a copy does. */
const LEAST_VIEW = 256;

/** Consecutive rows of a segment. */
interface StoredRun {
  readonly segment: Segment;
  readonly start: number;
  end: number;
}

/** Where a panel's rows are, in their order. */
function runsOf({ idPartitions }: Panel): StoredRun[] {
  const runs: StoredRun[] = [];
  for (const { ids, parts } of idPartitions) {
    for (let series = 0; series < ids.values.length; series++) {
      for (const { segment, starts, counts } of parts) {
        const last = runs.at(-1);
        if (last?.segment === segment && last.end === starts[series]) last.end += counts[series];
        else if (counts[series] > 0)
          runs.push({ segment, start: starts[series], end: starts[series] + counts[series] });
      }
    }
  }
  return runs;
}

/** Some columns of a panel. Only the id and the time are made: the others are views of the stored ones. */
export function storedTable(panel: Panel, names: readonly string[]): Table {
  const runs = runsOf(panel);
  const rows = rowsOf(panel);
  const [[, ids], [, times]] = keyColumns(
    panel,
    panel.idPartitions.map((idPartition) => ({ counts: lengthsOf(idPartition) })),
  );
  const columnOf = (name: string): Column => {
    const field = panel.fields.find((own) => own.name === name);
    if (!field) return name === panel.id.name ? ids : times;
    const views = runs.map(({ segment, start, end }) =>
      sliceChunk((segment.columns.get(name) as Column).chunks[0], start, end),
    );
    const column = new Column(field.type, views);
    return runs.length > 1 && rows < LEAST_VIEW * runs.length ? flattened(column) : column;
  };
  return new Table(
    names.map((name) => [name, columnOf(name)]),
    rows,
  );
}
