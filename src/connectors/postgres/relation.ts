import pg from 'pg';
import { BIGINT, BOOLEAN, DATE, type DataType, type Field, FLOAT, INTEGER, STRING } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';

const MICROSECONDS: DataType = { kind: 'timestamp', unit: 'us' };

/** By PostgreSQL's type, ours and the cast that gives its binary form. Any other type is read as text. */
const TYPES = new Map<string, [DataType, string]>([
  ['float8', [FLOAT, '']],
  // By way of text a real of 151.2 stays 151.2. Widened directly it would be 151.1999969482422.
  ['float4', [FLOAT, '::text::float8']],
  ['numeric', [FLOAT, '::float8']],
  ['money', [FLOAT, '::numeric::float8']],
  ['int2', [INTEGER, '::int4']],
  ['int4', [INTEGER, '']],
  ['int8', [BIGINT, '']],
  ['bool', [BOOLEAN, '']],
  ['date', [DATE, '']],
  ['timestamp', [MICROSECONDS, '']],
  ['timestamptz', [MICROSECONDS, '']],
]);

const COLUMNS = `
  SELECT a.attname AS name, coalesce(base.typname, t.typname) AS type, c.oid::regclass::text AS relation, c.relkind
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid
  LEFT JOIN pg_type base ON base.oid = t.typbasetype
  WHERE c.oid = $1::regclass AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`;

/** A column, with the SQL that reads it. */
export interface SqlField extends Field {
  readonly sql: string;
}

/** A table or view, as the database's own catalog spells it. */
export interface Relation {
  readonly sql: string;
  readonly fields: readonly SqlField[];
  /** Its rows can change without a transaction here: it is a view or a foreign table. */
  readonly volatile: boolean;
}

/** One of a relation's columns. */
export function fieldOf({ sql, fields }: Relation, name: string): SqlField {
  const field = fields.find((other) => other.name === name);
  if (field) return field;
  const known = fields.map((other) => other.name);
  throw new QuantframeError('UNKNOWN_COLUMN', `${sql} has no column ${name}. ${suggest(name, known)}`);
}

/** Looks a relation up by name, and keeps `columns` of it, or all. */
export async function describe(client: pg.ClientBase, table: string, columns?: readonly string[]): Promise<Relation> {
  const { rows } = await client.query(COLUMNS, [table]);
  const fields = rows.map(({ name, type: stored }) => {
    const [type, cast] = TYPES.get(stored) ?? [STRING, '::text'];
    return { name, type, sql: pg.escapeIdentifier(name) + cast };
  });
  const whole = { sql: rows[0].relation, fields, volatile: 'vf'.includes(rows[0].relkind) };
  return columns ? { ...whole, fields: columns.map((name) => fieldOf(whole, name)) } : whole;
}
