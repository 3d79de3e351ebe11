import { takeRows } from '../../../data/cells/take-rows.js';
import { type DataType, isNumeric, isTemporal, typeName } from '../../../data/data-type.js';
import { Table } from '../../../data/table.js';
import { distanceIn } from '../../../data/time/duration.js';
import { QuantframeError } from '../../../errors/error.js';
import { checkOptions } from '../../../errors/options.js';
import { type AsOfDirection, type AsOfSide, nearestRows } from '../../../ops/join/as-of.js';
import { keyColumns } from '../../../ops/join/match.js';
import { blocking, Reader } from '../../../ops/reader.js';
import { merged, namesOf, passedOn, type Relation } from '../../../ops/relation.js';
import { addedFields, type JoinOn, joinKeys } from './join-keys.js';

/** The options of `joinAsOf`. */
export interface AsOfOptions<On = JoinOn> {
  /** The column of times or numbers, or `{ left: 'right' }` if its names differ. */
  readonly on: On;
  /** Columns that must be equal too. */
  readonly by?: On;
  /** The greatest distance that still matches: text such as `'5s'` for times, or a number. */
  readonly tolerance?: string | number;
  /** Where to look: at or before the row's time, which is the default, at or after it, or both ways. */
  readonly direction?: AsOfDirection;
  /** With false, a row at the very same time does not match. */
  readonly allowExactMatches?: boolean;
  /** What is added to the name of a right column that the left has too. The default is `_right`. */
  readonly suffix?: string;
}

const DIRECTIONS: readonly AsOfDirection[] = ['backward', 'forward', 'nearest'];

/** Each row on the left, with the row on the right that is nearest in time. Neither side need be sorted. */
export function joinAsOf(left: Relation, right: Relation, options: AsOfOptions): Relation {
  checkOptions('joinAsOf', options, ['on', 'by', 'tolerance', 'direction', 'allowExactMatches', 'suffix']);
  const { on, by = [], direction = 'backward', allowExactMatches = true, suffix = '_right' } = options;
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_OPTION', `joinAsOf needs ${problem}.`);
  };
  const [time = refuse('the name of a time column as on'), another] = joinKeys(left, right, on);
  if (another) refuse('one column as on. Give the others as by');
  if (!isNumeric(time.type) && !isTemporal(time.type))
    refuse(`times or numbers, but ${time.left} is ${typeName(time.type)}`);
  if (!DIRECTIONS.includes(direction)) refuse(`a direction of 'backward', 'forward' or 'nearest', not ${direction}`);
  if (typeof allowExactMatches !== 'boolean') refuse(`true or false as allowExactMatches, not ${allowExactMatches}`);
  const toleranceIn = (type: DataType): number => distanceIn(type, options.tolerance ?? Infinity, 'A tolerance');
  if (toleranceIn(time.type) < 0) refuse('a tolerance that is not negative');
  const isDate = (side: Relation, name: string): boolean =>
    side.schema.some((field) => field.name === name && field.type.kind === 'date');
  // Whether timestamps are bare dates is judged by their values, so a filter must not leave only the midnights.
  const judgesValues = isDate(right, time.right) && !isDate(left, time.left);
  const groups = joinKeys(left, right, by);
  const keys = [time, ...groups];
  const [added, leftNames] = [addedFields(left, right, keys, suffix), new Set(namesOf(left))];
  return {
    schema: [...left.schema, ...added.map(({ name, type }) => ({ name, type }))],
    numRows: left.numRows,
    plan(pushdown) {
      const wanted = added.filter(({ name }) => pushdown.columns.includes(name));
      if (wanted.length === 0) return left.plan(pushdown);
      const columns = merged(
        pushdown.columns.filter((name) => leftNames.has(name)),
        keys.map((key) => key.left),
      );
      const readers = [
        new Reader(left, {
          columns,
          conditions: passedOn(pushdown, (name) => !judgesValues && leftNames.has(name) && name),
        }),
        new Reader(right, {
          columns: merged(
            wanted.map(({ source }) => source),
            keys.map((key) => key.right),
          ),
        }),
      ];
      return blocking(
        pushdown,
        () => `Join as of ${time.left} (${direction})`,
        readers,
        async (action) => {
          const [table, other] = [
            await readers[0].all(action, 'An as-of join'),
            await readers[1].all(action, 'An as-of join'),
          ];
          const sideOf = async (rows: Table, side: 'left' | 'right'): Promise<AsOfSide> => ({
            time: isTemporal(time.type)
              ? rows.column(time[side])
              : (await action.run(keyColumns(rows, [time], side)))[0],
            by: await action.run(keyColumns(rows, groups, side)),
          });
          const rows = await nearestRows(
            await sideOf(table, 'left'),
            await sideOf(other, 'right'),
            { direction, allowExactMatches, toleranceIn },
            action,
          );
          const result = new Map(table.columns);
          for (const { name, source } of wanted)
            result.set(name, await action.run(takeRows(other.column(source), [rows], false)));
          return new Table(result, table.numRows);
        },
      );
    },
  };
}
