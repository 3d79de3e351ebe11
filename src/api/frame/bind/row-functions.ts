import { cast } from '../../../data/cells/cast.js';
import { areListed } from '../../../data/cells/map-distinct.js';
import type { Chunk } from '../../../data/chunk.js';
import { Column } from '../../../data/column.js';
import { BOOLEAN, type DataType, type Value } from '../../../data/data-type.js';
import { finish, inSlices } from '../../../data/work.js';
import { suggest } from '../../../errors/suggest.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import { derive } from '../../../ops/bound.js';
import { type Call, constantOf, type Native, textOf } from './call.js';
import { cellsBeside, converted } from './constants.js';
import { TEXT_FUNCTIONS } from './text-functions.js';
import { TIME_FUNCTIONS } from './time-functions.js';

const TYPES = new Map<string, DataType>([
  ...(['float', 'integer', 'bigint', 'boolean', 'string', 'date'] as const).map((kind) => [kind, { kind }] as const),
  ['timestamp', { kind: 'timestamp', unit: 'ms' }],
  ...(['s', 'ms', 'us', 'ns'] as const).map((unit) => [`timestamp[${unit}]`, { kind: 'timestamp', unit }] as const),
]);

/** Users' functions, by the node that is the first argument of their calls. */
export const CALLBACKS: WeakMap<SyntaxNode, (...cells: never[]) => unknown> = new WeakMap();

function typeNamed(call: Call, index: number): DataType {
  const name = call.text(index);
  return TYPES.get(name) ?? call.refuse('BAD_ARGUMENT', `knows no type ${name}. ${suggest(name, [...TYPES.keys()])}`);
}

function bindCast(call: Call, subject?: string): ReturnType<Native> {
  const [input, named] = [call.input(0), typeNamed(call, 1)];
  const type = named.kind === 'timestamp' && input.type.kind === 'timestamp' ? { ...input.type, ...named } : named;
  return converted(input, type, subject);
}

const isIn: Native = (call) => {
  const [given, list] = [call.input(0), call.node.args[1]];
  const values = list?.kind === 'list' ? list.items.map(constantOf) : [undefined];
  if (values.includes(undefined)) call.refuse('BAD_ARGUMENT', 'needs a list of constants.');
  const cells = cellsBeside(given.type, values as Value[], 'isIn');
  return derive(BOOLEAN, [converted(given, cells.type, 'isIn')], ([column]) => areListed(column, cells));
};

const udf: Native = (call) => {
  const run =
    CALLBACKS.get(call.node.args[0]) ?? call.refuse('BAD_ARGUMENT', 'is made in TypeScript, with udf(callback).');
  const type = typeNamed(call, 0);
  return derive(type, call.inputsFrom(1), function* (columns, { table }) {
    const [chunks, subject] = [[] as Chunk[], 'The result of udf'];
    yield* inSlices(table.numRows, (from, to) => {
      const inputs = columns.map((column) => column.slice(from, to).toValues());
      const [cells, results] = [[] as never[], new Array(to - from)];
      for (let row = 0; row < results.length; row++) {
        for (let i = 0; i < inputs.length; i++) cells[i] = inputs[i][row] as never;
        results[row] = (cells.length === 1 ? run(cells[0]) : run(...cells)) ?? null;
      }
      chunks.push(...finish(cast(cellsBeside(type, results, subject), type, subject)).chunks);
    });
    return new Column(type, chunks);
  });
};

const misplaced: Native = (call) => call.refuse('BAD_ARGUMENT', 'belongs directly in orderBy.');

/** The functions that work row by row and are no formulas. */
export const ROW_FUNCTIONS: Readonly<Record<string, Native>> = {
  ...TEXT_FUNCTIONS,
  ...TIME_FUNCTIONS,
  cast: (call) => bindCast(call, call.node.args[0] && textOf(call.node.args[0])),
  tryCast: (call) => bindCast(call),
  isIn,
  udf,
  as: (call) => call.input(0),
  asc: misplaced,
  desc: misplaced,
};
