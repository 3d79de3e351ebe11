import type pg from 'pg';
import { isTemporal, type Value } from '../../data/data-type.js';
import type { Condition } from '../../data/source.js';
import { fieldOf, type Relation, type SqlField } from './relation.js';

const OPERATORS = { '==': '=', '!=': '<>', '<': '<', '<=': '<=', '>': '>', '>=': '>=' } as const;

/** The type to compare in. It is the column's own wherever that can be, so that an index serves. */
function castFor({ type }: SqlField, values: readonly Value[]): string {
  if (isTemporal(type)) return 'timestamp';
  if (type.kind === 'string') return 'text';
  if (type.kind === 'boolean') return 'bool';
  if (type.kind === 'float') return 'float8';
  return values.every((value) => /^-?\d{1,18}$/.test(String(value))) ? 'int8' : 'numeric';
}

const textOf = (value: Value): string => (value instanceof Date ? value.toISOString() : String(value));

/**
 * A WHERE clause for conditions. COPY takes no parameters, so each value is bound into a setting of the transaction,
 * and the clause reads it from there. No value is ever part of a statement.
 */
export async function where(client: pg.ClientBase, relation: Relation, conditions: readonly Condition[]) {
  const tests = ['true'];
  for (const [index, condition] of conditions.entries()) {
    const field = fieldOf(relation, condition.column);
    const given = condition.operator === 'in' ? condition.values : [condition.value];
    // PostgreSQL's text cannot hold a zero, so no row equals such a value.
    const equals = condition.operator === 'in' || condition.operator === '==';
    const values = given.filter((value) => value !== null && !(equals && String(value).includes('\0')));
    const setting = `'quantframe.values${index}'`;
    await client.query(`SELECT set_config(${setting}, $1::text[]::text, true) IS NULL`, [values.map(textOf)]);
    const list = `(SELECT unnest(current_setting(${setting})::${castFor(field, values)}[]))`;
    const order = field.type.kind === 'string' && !equals ? ' COLLATE "C"' : '';
    tests.push(`${field.sql}${order} ${condition.operator === 'in' ? 'IN' : OPERATORS[condition.operator]} ${list}`);
    // NaN is missing here, and to PostgreSQL it is the greatest number.
    if (field.type.kind === 'float') tests.push(`${field.sql} <> 'NaN'`);
  }
  return `WHERE ${tests.join(' AND ')}`;
}
