import { Column } from '../../data/column.js';
import { type DataType, type Field, FLOAT } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { FormulaError } from '../../expr/formula-error.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { resolveName } from '../../expr/names.js';
import { textOf } from '../../expr/print.js';
import type { SyntaxNode } from '../../expr/syntax.js';
import { isJavaScript } from '../../plan/cost.js';
import { type Columns, expand } from '../../plan/expand.js';
import { isAlongTime, nodesBeneath, rootsOf } from '../../plan/node.js';
import { compile } from '../../plan/program.js';
import { Codec } from '../../runtime/codec.js';
import { withExactIntegers } from '../../runtime/exact.js';
import { runColumns } from '../../runtime/program/columns.js';
import { readColumn } from '../rows/read-change.js';
import { asCells, chunkOfCells, type MutableCells } from './cells.js';

/** A formula that reads no other rows, computed without a pause so that a change stays one step. */
export interface RowFormula {
  readonly type: DataType;
  readonly reads: readonly Field[];
  readonly mayFail?: boolean;
  compute(cellsOf: (field: Field) => MutableCells, length: number): MutableCells;
}

/** Checks a formula over some columns. */
export function rowFormula(tree: SyntaxNode, fields: readonly Field[], functions: FunctionTable): RowFormula {
  const names = fields.map(({ name }) => name);
  const fieldNamed = (name: string): Field => fields[names.indexOf(resolveName(name, names, tree.span))];
  if (tree.kind === 'name') {
    const field = fieldNamed(tree.name);
    return { type: field.type, reads: [field], compute: (cellsOf) => cellsOf(field) };
  }
  const columns: Columns = new Map(fields.map(({ name, type }) => [name, type]));
  const plan = expand([['value', tree]], { functions, columns });
  const writes = [...new Set(rootsOf(plan))];
  const nodes = nodesBeneath(writes);
  if (plan.listed.size > 0 || nodes.some((node) => isAlongTime(node) || node.kind === 'cross')) {
    const remedy = 'Use it in a query of the bars, or in derived.';
    throw new FormulaError('BAD_AGGREGATE', `${textOf(tree)} reads other rows. ${remedy}`, tree.span);
  }
  const sources = nodes.filter((node) => node.kind === 'column');
  const reads = sources.map(({ name }) => fieldNamed(name));
  const program = compile(sources, writes);
  const resultOf = (cellsOf: (field: Field) => MutableCells, length: number): Column => {
    const codec = new Codec();
    const loaded = reads.map((field, i) =>
      codec.load(sources[i], field.type, chunkOfCells(field.type, cellsOf(field))),
    );
    const results = writes.map(() => new Float64Array(length));
    if (length > 0) runColumns(codec.runnable(program), { reads: loaded, writes: results }, [length]);
    const outputs = plan.outputs.map(
      ({ name, node }) =>
        [name, new Column(node.type, codec.decode(node.type, [results[writes.indexOf(node)]]))] as const,
    );
    return withExactIntegers(new Table(outputs), plan).column('value');
  };
  const given = resultOf(({ type }) => asCells(type, [], 0), 0).type;
  const type = given.kind === 'integer' ? FLOAT : given;
  return {
    type,
    reads,
    mayFail: nodes.some(isJavaScript),
    compute: (cellsOf, length) => cellsOfColumn(type, resultOf(cellsOf, length)),
  };
}

/** A copy of a column's cells, as `type` stores them. */
export function cellsOfColumn(type: DataType, column: Column): MutableCells {
  const cells = type.kind === 'float' ? column.toArray() : readColumn({ name: 'value', type }, column);
  return cells as MutableCells;
}
