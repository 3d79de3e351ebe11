import type { Column } from '../../column/column.js';
import { countUp } from '../../column/order.js';
import { Table } from '../../column/table.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import type { Action } from '../action.js';
import { cast } from '../algorithms/cast.js';
import { flattened, takeRows } from '../algorithms/columns.js';
import { joinRows } from '../algorithms/join-rows.js';
import { matchKeys } from '../algorithms/match.js';
import { type Multiplicity, pairUp } from '../algorithms/pairs.js';
import { addedFields, type JoinKey, keyColumns } from './join-keys.js';
import { fromTheFront, Reader, widthOf } from './reader.js';
import { merged, namesOf, type Operator, passedOn, type Relation } from './relation.js';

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
  const [leftKeys, rightKeys] = [keys.map((key) => key.left), keys.map((key) => key.right)];

  const plan: Relation['plan'] = (need) => {
    const wanted = new Set(need.columns);
    const fromLeft = own.filter(({ name }) => wanted.has(name));
    const fromRight = added.filter(({ name }) => wanted.has(name));
    const [fields, sources] = [[...fromLeft, ...fromRight], fromRight.map(({ source }) => source)];
    const { stepwise, backwards } = keepsRight ? { stepwise: false, backwards: false } : need;
    const leftReader = new Reader(left, {
      columns: merged(namesOf({ schema: fromLeft }), leftKeys),
      conditions: keepsRight ? [] : passedOn(need, (name) => own.some((field) => field.name === name) && name),
      stepwise,
      backwards,
    });
    const rightReader = new Reader(right, {
      columns: merged(sources, rightKeys),
      conditions: kind === 'inner' ? passedOn(need, (name) => added.find((field) => field.name === name)?.source) : [],
    });

    async function* batches(action: Action): AsyncGenerator<Table> {
      const result = async (columns: readonly Column[], rows: number): Promise<Table> => {
        const named: [string, Column][] = [];
        for (const [i, { name, type }] of fields.entries())
          named.push([name, await action.run(cast(columns[i], type, name))]);
        return new Table(named, rows);
      };
      const other = await rightReader.all(action, 'The right side of a join');
      const otherKeys = await action.run(keyColumns(other, keys, 'right'));
      const others = sources.map((name) => flattened(other.column(name)));
      const used = keepsRight ? new Uint8Array(other.numRows) : undefined;
      // Each batch is matched afresh, which takes time in proportion to the right side too.
      const least = stepwise || backwards ? 1 : Math.max(1 << 22, other.numRows);
      for await (const table of leftReader.batches(action, least)) {
        const matches = await action.run(matchKeys(await action.run(keyColumns(table, keys, 'left')), otherKeys));
        const pairing = await action.run(pairUp(matches, KINDS[kind]));
        if (fields.length > 0 || used) action.checkRoom('A join', pairing.total, widthOf(fields) + 8);
        const sides = { left: fromLeft.map(({ name }) => table.column(name)), right: others };
        yield await result(await action.run(joinRows(sides, pairing, used)), pairing.total);
      }
      if (!used) return;
      const rest = countUp(other.numRows).filter((row) => !used[row]);
      const [absent, none, columns] = [leftReader.join([]), new Int32Array(rest.length).fill(-1), [] as Column[]];
      for (const { name } of fromLeft) {
        const key = keyOf(name);
        const [column, rows] = key ? [other.column(key.right), rest] : [absent.column(name), none];
        columns.push(await action.run(takeRows(column, [rows], false)));
      }
      for (const column of others) columns.push(await action.run(takeRows(column, [rest])));
      yield await result(columns, rest.length);
    }
    const label = (): string => `Join (${kind}) on [${leftKeys.join(', ')}]`;
    return { label, inputs: [leftReader.operator, rightReader.operator], batches };
  };

  return {
    schema,
    // The right's unmatched rows come last, and are not known until the left has been read.
    plan: (need): Operator => (keepsRight && need.backwards ? fromTheFront({ schema, plan }, need) : plan(need)),
  };
}
