import { firstRows } from '../../column/codes.js';
import type { Column } from '../../column/column.js';
import type { Value } from '../../column/data-type.js';
import { cellTexts } from '../../column/format.js';
import { Table } from '../../column/table.js';
import { QuantframeError } from '../../errors/error.js';
import type { Action } from '../action.js';
import { cast } from '../algorithms/cast.js';
import { concat, flattened, takeRows } from '../algorithms/columns.js';
import { groupCodes } from '../algorithms/group-codes.js';
import { cellsBeside } from '../bind/constants.js';
import { checkDistinct } from './project.js';
import { blocking, Reader, widthOf } from './reader.js';
import { merged, namesOf, passedOn, type Relation } from './relation.js';

/** The most columns that a pivot makes from values, as in Spark. */
export const MOST_PIVOT_VALUES = 10_000;

/** For each row, the position of its cell among `values`, or -1. Missing cells equal each other here. */
async function placesAmong(column: Column, values: Column, action: Action): Promise<Int32Array> {
  const both = concat(values, await action.run(cast(column, values.type, 'pivot')));
  const { codes, count } = await groupCodes([both], both.length, action);
  const placeOf = new Int32Array(count).fill(-1);
  for (let place = 0; place < values.length; place++) placeOf[codes[place]] = place;
  return codes.subarray(values.length).map((code) => placeOf[code]);
}

/** Spreads rows whose columns are `keyCount` keys, a label and then results, into a column for each label and result. */
export function pivot(input: Relation, keyCount: number, labels: readonly Value[] | Column): Relation {
  const [keys, [label, ...results]] = [input.schema.slice(0, keyCount), input.schema.slice(keyCount)];
  if (labels.length > MOST_PIVOT_VALUES) {
    throw new QuantframeError(
      'TOO_LARGE',
      `${label.name} has over ${MOST_PIVOT_VALUES} values, which is too many to pivot on.`,
    );
  }
  const values = 'chunks' in labels ? labels : cellsBeside(label.type, labels, `The pivot on ${label.name}`);
  const spread = cellTexts(values).flatMap((text, place) =>
    results.map(({ name, type }) => ({
      name: results.length > 1 ? `${text}_${name}` : `${text}`,
      type,
      place,
      source: name,
    })),
  );
  const schema = [...keys, ...spread.map(({ name, type }) => ({ name, type }))];
  checkDistinct(namesOf({ schema }), 'List each value once, and rename a key that has the name of one.');
  const keyNames = namesOf({ schema: keys });
  return {
    schema,
    plan(need) {
      const names = new Set(need.columns);
      const wanted = spread.filter(({ name }) => names.has(name));
      const columns = merged(
        keyNames,
        [label.name],
        wanted.map(({ source }) => source),
      );
      const reader = new Reader(input, {
        columns,
        conditions: passedOn(need, (name) => keyNames.includes(name) && name),
      });
      return blocking(
        need,
        () => `Pivot on ${label.name}`,
        [reader],
        async (action) => {
          const table = await reader.all(action, 'A pivot');
          const groups = await groupCodes(
            keyNames.map((name) => table.column(name)),
            table.numRows,
            action,
          );
          const [firsts, rowOf] = [await action.run(firstRows(groups)), new Int32Array(groups.count)];
          action.checkRoom('A pivot', firsts.length, widthOf(schema) + 4 * values.length);
          for (let row = 0; row < firsts.length; row++) rowOf[groups.codes[firsts[row]]] = row;
          const lists = Array.from({ length: values.length }, () => new Int32Array(firsts.length).fill(-1));
          const places = await placesAmong(table.column(label.name), values, action);
          for (let row = 0; row < places.length; row++)
            if (places[row] >= 0) lists[places[row]][rowOf[groups.codes[row]]] = row;
          const sources = new Map(wanted.map(({ source }) => [source, table.column(source)]));
          for (const [name, column] of sources) sources.set(name, flattened(column));
          const result: [string, Column][] = [];
          for (const name of keyNames) result.push([name, await action.run(takeRows(table.column(name), [firsts]))]);
          for (const { name, place, source } of wanted) {
            result.push([name, await action.run(takeRows(sources.get(source) as Column, [lists[place]], false))]);
          }
          return new Table(result, firsts.length);
        },
      );
    },
  };
}
