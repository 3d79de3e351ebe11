import pg from 'pg';
import { isTemporal, type Value } from '../../data/data-type.js';
import type { Condition } from '../../data/source.js';
import { fieldOf, type PostgresRelation, type StoredField } from './relation.js';

const OPERATORS = { '==': '=', '!=': '<>', '<': '<', '<=': '<=', '>': '>', '>=': '>=', in: 'IN' } as const;

/** The types that are read as text and can be looked up in an index, each with the text that its values can have. */
const SPELLINGS = new Map([
  ['text', /^/],
  ['varchar', /^/],
  ['bpchar', /^/],
  ['citext', /^/],
  ['name', /^/],
  ['enum', /^/],
  ['uuid', /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/],
  ['numeric', /^(-?\d+(\.\d+)?(e[+-]\d{1,3})?|NaN)$/],
]);

const textOf = (value: Value): string => (value instanceof Date ? value.toISOString() : String(value));

/**
 * COPY takes no parameters, so values are bound into a setting of the transaction. This gives an expression that reads
 * them from there, as an array of text. No value is ever part of a statement.
 */
async function bound(client: pg.ClientBase, name: string, texts: readonly string[]): Promise<string> {
  await client.query(`SELECT set_config('quantframe.${name}', $1::text[]::text, true) IS NULL`, [texts]);
  return `current_setting('quantframe.${name}')`;
}

/** What to compare with some values, and in which type. It is the bare column wherever it can be, so an index serves. */
function comparison({ name, type, sql, family }: StoredField, texts: readonly string[]): [left: string, type: string] {
  // Neither choice depends on the session's time zone: a cast to timestamp ignores the Z of a value.
  if (isTemporal(type)) return [sql, family === 'timestamptz' ? family : 'timestamp'];
  if (type.kind === 'string') return [sql, 'text'];
  if (type.kind === 'boolean') return [sql, 'bool'];
  const areWhole = texts.every((text) => /^-?\d{1,18}$/.test(text));
  if (type.kind !== 'float') return [pg.escapeIdentifier(name), areWhole ? 'int8' : 'numeric'];
  return [sql, 'float8'];
}

/**
 * A test for equality in the column's own type and collation, as an index on it needs. It may pass more rows than are
 * wanted. Values that the type cannot spell are left out, since no row has them and their cast would fail.
 */
async function indexedTest(client: pg.ClientBase, field: StoredField, name: string, texts: readonly string[]) {
  const { family, sqlType } = field;
  const spelling = SPELLINGS.get(family);
  if (!spelling) return undefined;
  const possible = texts.filter((text) => spelling.test(text));
  const setting = await bound(client, name, possible);
  const list =
    family === 'enum'
      ? `SELECT label FROM unnest(enum_range(NULL::${sqlType})) label WHERE label::text = ANY(${setting}::text[])`
      : `SELECT unnest(${setting}::${sqlType}[])`;
  return `${pg.escapeIdentifier(field.name)}::${sqlType} IN (${list})`;
}

/** A WHERE clause that passes exactly the rows that the conditions would in the frame. */
export async function where(client: pg.ClientBase, relation: PostgresRelation, conditions: readonly Condition[]) {
  const tests = ['true'];
  for (const [index, condition] of conditions.entries()) {
    const field = fieldOf(relation, condition.column);
    const given = condition.operator === 'in' ? condition.values : [condition.value];
    // PostgreSQL's text cannot hold a zero, so no row equals such a value.
    const equals = condition.operator === 'in' || condition.operator === '==';
    const texts = given.filter((value) => value !== null && !(equals && String(value).includes('\0'))).map(textOf);
    const [left, type] = comparison(field, texts);
    const list = `SELECT unnest(${await bound(client, `values${index}`, texts)}::${type}[])`;
    const exact = `${left} ${OPERATORS[condition.operator]} (${list})`;
    const isIndexable = equals && (field.type.kind === 'string' || field.isShortDecimal);
    const indexed = isIndexable && (await indexedTest(client, field, `keys${index}`, texts));
    // IS TRUE keeps the exact test a filter, so that the planner joins on the indexed one.
    tests.push(indexed ? `${indexed} AND (${exact}) IS TRUE` : exact);
    // NaN is missing here, and to PostgreSQL it is the greatest number.
    if (field.type.kind === 'float') tests.push(`${field.sql} <> 'NaN'`);
  }
  return `WHERE ${tests.join(' AND ')}`;
}
