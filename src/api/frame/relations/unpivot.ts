import { requireCommonType } from '../../../data/common-type.js';
import { STRING } from '../../../data/data-type.js';
import { QuantframeError } from '../../../errors/error.js';
import { fieldsOf, merged, namesOf, passedOn, type Relation } from '../../../ops/relation.js';
import { unpivotTable } from '../../../ops/unpivot.js';
import { checkDistinct, mapping } from './project.js';

/** Turns each row into one for each of the `values` columns, with that column's name and its cell. */
export function unpivot(
  input: Relation,
  ids: readonly string[],
  values: readonly string[],
  names: readonly [string, string],
): Relation {
  if (values.length === 0) throw new QuantframeError('BAD_ARGUMENT', 'unpivot needs at least one column of values.');
  const [first, ...others] = fieldsOf(input, values);
  const type = others.reduce(
    (a, b) => requireCommonType(`The value of ${first.name} and ${b.name}`, a, b.type),
    first.type,
  );
  const schema = [...fieldsOf(input, ids), { name: names[0], type: STRING }, { name: names[1], type }];
  checkDistinct(namesOf({ schema }), 'Give unpivot other names for its two columns.');
  const width = values.length;
  return {
    schema,
    numRows: input.numRows === undefined ? undefined : input.numRows * width,
    plan(pushdown) {
      const kept = ids.filter((name) => pushdown.columns.includes(name));
      const asked = {
        ...pushdown,
        columns: merged(kept, values),
        conditions: passedOn(pushdown, (name) => ids.includes(name) && name),
      };
      return mapping(input, {
        pushdown,
        asked,
        whole: false,
        makes: values.flatMap(() => schema),
        label: () => `Unpivot [${values.join(', ')}]`,
        map: (table, action) => action.run(unpivotTable(table, kept, values, schema.slice(-2))),
      });
    },
  };
}
