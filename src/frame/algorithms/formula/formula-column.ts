import { Column } from '../../../column/column.js';
import { BIGINT, BOOLEAN, type DataType } from '../../../column/data-type.js';
import { Codec } from '../../../exec/codec.js';
import { joinLowBits } from '../../../exec/exact.js';
import { compile, type Program } from '../../../plan/program.js';
import type { Step } from '../../../plan/step.js';
import type { Batch } from '../../bind/bound.js';
import type { BoundWindow } from '../../bind/window.js';
import { floatColumn } from '../cells/columns.js';
import { compacted } from '../cells/map-distinct.js';
import type { Formula } from './blocks.js';
import { overWindow } from './over-window.js';
import { rowByRow } from './row-by-row.js';

/** A formula that has been checked. It has a window only if it reads other rows. */
export interface PlannedFormula extends Pick<Formula, 'roots' | 'reads'> {
  readonly steps: readonly Step[];
  readonly type: DataType;
  /** Whether only the rows where it is true matter. A missing cell is then 0 or MISSING_BYTE. */
  readonly isCondition: boolean;
  /** Compiled by the first batch. */
  program?: Program;
  readonly over?: { readonly window: BoundWindow; readonly alongTime: boolean; readonly across: boolean };
}

function codecOf(steps: readonly Step[], columns: readonly Column[]): Codec {
  const texts = columns.flatMap(({ type, chunks }) => (type.kind === 'string' ? chunks : []));
  const literals = steps.flatMap((step) =>
    step.kind === 'constant' && typeof step.value === 'string' ? step.value : [],
  );
  return new Codec(
    texts.map(({ dictionary = [] }) => dictionary),
    literals,
  );
}

function* decode(type: DataType, codec: Codec, [results, low]: Float64Array[][]): Generator<void, Column> {
  if (type.kind === 'float' && !low) return floatColumn(results);
  const chunks = [];
  for (const [i, numbers] of results.entries()) {
    if (i > 0) yield;
    chunks.push(low ? joinLowBits(numbers, low[i]) : codec.decode(type, [numbers])[0]);
  }
  return new Column(low ? BIGINT : type, chunks);
}

/** A formula's values, from a column for each of its reads. */
export async function formulaColumn(planned: PlannedFormula, inputs: readonly Column[], batch: Batch): Promise<Column> {
  const [{ roots, steps, reads, type, isCondition, over }, columns] = [planned, [] as Column[]];
  for (const column of inputs) columns.push(await batch.action.run(compacted(column)));
  planned.program ??= compile(reads, roots);
  const formula: Formula = { roots, reads, columns, program: planned.program, codec: codecOf(steps, columns) };
  const results = await (over ? overWindow(formula, over.window, batch, over) : rowByRow(formula, batch, isCondition));
  if (isCondition)
    return new Column(
      BOOLEAN,
      results[0].map((flags) => ({ values: flags instanceof Uint8Array ? flags : new Uint8Array(flags) })),
    );
  return batch.action.run(decode(type, formula.codec, results as Float64Array[][]));
}
