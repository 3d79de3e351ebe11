import type { Chunk } from '../../column/chunk.js';
import { Column } from '../../column/column.js';
import { countUp } from '../../column/order.js';
import { Table } from '../../column/table.js';
import type { Work } from '../../column/work.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import type { Action } from '../action.js';
import { cast } from '../algorithms/cast.js';
import { flattened, repeat, takeRows } from '../algorithms/columns.js';
import { matchKeys } from '../algorithms/match.js';
import { type Multiplicity, type Pairs, pairUp } from '../algorithms/pairs.js';
import { floatColumn } from '../algorithms/pieces.js';
import { addedFields, type JoinKey, keyColumns } from './join-keys.js';
import { blocking, Reader, widthOf } from './reader.js';
import { fieldsOf, merged, namesOf, type Operator, passedOn, type Relation } from './relation.js';

const KINDS = {
  inner: { least: 0, most: Infinity },
  left: { least: 1, most: Infinity },
  right: { least: 0, most: Infinity },
  full: { least: 1, most: Infinity },
  semi: { least: 0, most: 1 },
  anti: { least: 0, most: 1, unmatched: true },
} satisfies Record<string, Multiplicity>;

/** Which rows a join keeps. */
export type JoinKind = keyof typeof KINDS;

function* leftRows(column: Column, slices: readonly Pairs[]): Work<Column> {
  if (slices.every(({ left }) => !left)) return column;
  const chunks: Chunk[] = [];
  for (const { from, to, left } of slices) {
    const slice = column.slice(from, to);
    for (const chunk of (left ? yield* takeRows(slice, [left]) : slice).chunks) chunks.push(chunk);
    yield;
  }
  return new Column(column.type, chunks);
}

function markRows(rows: Int32Array, marks: Uint8Array): void {
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) marks[rows[i]] = 1;
}

/** An equality join, in the left's order. The right side is held in memory, and the left passes it in batches. */
export function join(
  left: Relation,
  right: Relation,
  keys: readonly JoinKey[],
  kind: JoinKind,
  suffix: string,
): Relation {
  if (!Object.hasOwn(KINDS, kind)) {
    throw new QuantframeError('BAD_ARGUMENT', `There is no ${kind} join. ${suggest(String(kind), Object.keys(KINDS))}`);
  }
  const keepsRight = kind === 'right' || kind === 'full';
  const keyOf = (name: string): JoinKey | undefined => keys.find((key) => key.left === name);
  const own = left.schema.map(({ name, type }) => ({ name, type: (keepsRight && keyOf(name)?.type) || type }));
  const added = kind === 'semi' || kind === 'anti' ? [] : addedFields(left, right, keys, suffix);
  const schema = [...own, ...added.map(({ name, type }) => ({ name, type }))];
  const keysIn = (table: Table, side: 'left' | 'right', action: Action): Promise<Column[]> | Column[] =>
    keys.length > 0
      ? action.run(keyColumns(table, keys, side))
      : [repeat(floatColumn([new Float64Array(1)]), table.numRows)];

  const plan: Relation['plan'] = (need) => {
    const wanted = new Set(need.columns);
    const [fromLeft, fromRight] = [
      own.filter(({ name }) => wanted.has(name)),
      added.filter(({ name }) => wanted.has(name)),
    ];
    const leftNames = new Set(namesOf(left));
    const { stepwise, backwards } = keepsRight ? { stepwise: false, backwards: false } : need;
    const leftReader = new Reader(left, {
      columns: merged(
        namesOf({ schema: fromLeft }),
        keys.map((key) => key.left),
      ),
      conditions: keepsRight ? [] : passedOn(need, (name) => leftNames.has(name) && name),
      stepwise,
      backwards,
    });
    const rightReader = new Reader(right, {
      columns: merged(
        fromRight.map(({ source }) => source),
        keys.map((key) => key.right),
      ),
      conditions: kind === 'inner' ? passedOn(need, (name) => added.find((field) => field.name === name)?.source) : [],
    });
    const width = widthOf(fieldsOf({ schema }, need.columns)) + 8;

    async function* batches(action: Action): AsyncGenerator<Table> {
      const other = await rightReader.all(action, 'The right side of a join');
      const otherKeys = await keysIn(other, 'right', action);
      const sources = fromRight.map(({ source }) => flattened(other.column(source)));
      const matched = new Uint8Array(keepsRight ? other.numRows : 0);
      const result = async (lists: Int32Array[], leftColumn: (name: string) => Work<Column>): Promise<Table> => {
        const columns: [string, Column][] = [];
        for (const { name, type } of fromLeft)
          columns.push([name, await action.run(cast(await action.run(leftColumn(name)), type, name))]);
        for (const [i, { name }] of fromRight.entries()) {
          columns.push([name, await action.run(takeRows(sources[i], lists, KINDS[kind].least === 0))]);
        }
        return new Table(
          columns,
          lists.reduce((sum, { length }) => sum + length, 0),
        );
      };
      // Each batch is matched afresh, which takes time in proportion to the right side too.
      for await (const table of leftReader.batches(
        action,
        stepwise || backwards ? 1 : Math.max(1 << 22, other.numRows),
      )) {
        const matches = await action.run(matchKeys(await keysIn(table, 'left', action), otherKeys));
        const slices = await action.run(
          pairUp(matches, KINDS[kind], (rows) => action.checkRoom('A join', rows, width)),
        );
        for (const slice of keepsRight ? slices : []) markRows(slice.right, matched);
        yield await result(
          slices.map((slice) => slice.right),
          (name) => leftRows(table.column(name), slices),
        );
      }
      if (!keepsRight) return;
      const rest = countUp(new Int32Array(other.numRows)).filter((row) => !matched[row]);
      const [absent, none] = [leftReader.join([]), new Int32Array(rest.length).fill(-1)];
      yield await result([rest], (name) => {
        const key = keyOf(name);
        return key ? takeRows(other.column(key.right), [rest]) : takeRows(absent.column(name), [none], false);
      });
    }
    const label = (): string => `Join (${kind}) on [${keys.map((key) => key.left).join(', ')}]`;
    return { label, inputs: [leftReader.operator, rightReader.operator], batches };
  };

  return {
    schema,
    plan(need): Operator {
      if (!(keepsRight && need.backwards)) return plan(need);
      // The right's unmatched rows come last, and are not known until the left has been read.
      const reader = new Reader({ schema, plan }, { columns: need.columns });
      return blocking(
        need,
        () => 'Read to the end',
        [reader],
        (action) => reader.all(action, 'A join'),
      );
    },
  };
}
