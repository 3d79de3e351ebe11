import { cellsBeside } from '../../../data/cells/constants.js';
import type { Column } from '../../../data/column.js';
import type { Value } from '../../../data/data-type.js';
import { cellTexts } from '../../../data/format.js';
import { QuantframeError } from '../../../errors/error.js';
import { pivotTable } from '../../../ops/pivot.js';
import { blocking, Reader } from '../../../ops/reader.js';
import { merged, namesOf, passedOn, type Relation } from '../../../ops/relation.js';
import { widthOf } from '../../../ops/row-buffer.js';
import { checkDistinct } from './project.js';

/** The most columns that a pivot makes from values, as in Spark. */
export const MOST_PIVOT_VALUES = 10_000;

/** Spreads rows whose columns are `keyCount` keys, a label and then results, into a column for each label and result. */
export function pivot(input: Relation, keyCount: number, labels: readonly Value[] | Column): Relation {
  const keys = input.schema.slice(0, keyCount);
  const [label, ...results] = input.schema.slice(keyCount);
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
    plan(pushdown) {
      const names = new Set(pushdown.columns);
      const wanted = spread.filter(({ name }) => names.has(name));
      const columns = merged(
        keyNames,
        [label.name],
        wanted.map(({ source }) => source),
      );
      const reader = new Reader(input, {
        columns,
        conditions: passedOn(pushdown, (name) => keyNames.includes(name) && name),
      });
      return blocking(
        pushdown,
        () => `Pivot on ${label.name}`,
        [reader],
        async (action) => {
          const table = await reader.all(action, 'A pivot');
          return pivotTable(table, { keyNames, label: label.name, values, wanted, width: widthOf(schema) }, action);
        },
      );
    },
  };
}
