import { ByteColumn, MISSING_BYTE } from '../../data/byte-column.js';
import { compacted } from '../../data/cells/map-distinct.js';
import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { BIGINT, type DataType } from '../../data/data-type.js';
import type { Work } from '../../data/work.js';
import { compile, type Program } from '../../plan/program.js';
import { Codec } from '../../runtime/codec.js';
import { joinLowBits } from '../../runtime/exact.js';
import type { Batch } from '../bound.js';
import type { LoadedFormula } from './id-partitions.js';
import type { FormulaWindow } from './over-window.js';
import { overWindow } from './over-window.js';
import type { Results } from './row-by-row.js';
import { rowByRow } from './row-by-row.js';

/** A formula that has been checked. It has a window only if it reads other rows. */
export interface PlannedFormula extends Pick<LoadedFormula, 'roots' | 'reads'> {
  readonly type: DataType;
  /** Whether only the rows where it is true matter. A missing cell may then be left as MISSING_BYTE. */
  readonly isCondition: boolean;
  /** Compiled when it is first needed. */
  program?: Program;
  readonly over?: FormulaWindow;
}

function* decode(type: DataType, codec: Codec, [results, low]: Results[][], isCondition: boolean): Work<Column> {
  const chunks: Chunk[] = [];
  for (const [i, values] of results.entries()) {
    if (i > 0) yield;
    if (values instanceof Float64Array) {
      chunks.push(low ? joinLowBits(values, low[i] as Float64Array) : codec.decode(type, [values])[0]);
    } else if (isCondition || !values.includes(MISSING_BYTE)) chunks.push({ values });
    else chunks.push(...new ByteColumn(type, [values]).chunks);
  }
  return new Column(low ? BIGINT : type, chunks);
}

/** A formula's program. */
export function programOf(planned: PlannedFormula): Program {
  return (planned.program ??= compile(planned.reads, planned.roots));
}

/** A formula's values, from a column for each of its reads. */
export async function formulaColumn(planned: PlannedFormula, inputs: readonly Column[], batch: Batch): Promise<Column> {
  const [{ roots, reads, type, over }, columns] = [planned, [] as Column[]];
  for (const column of inputs) columns.push(await batch.action.run(compacted(column)));
  const formula: LoadedFormula = { roots, reads, columns, program: programOf(planned), codec: new Codec() };
  const results = await (over ? overWindow(formula, over, batch) : rowByRow(formula, batch, type.kind === 'boolean'));
  return batch.action.run(decode(type, formula.codec, results, planned.isCondition));
}
