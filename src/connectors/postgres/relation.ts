import pg from 'pg';
import { BIGINT, BOOLEAN, DATE, type DataType, type Field, FLOAT, INTEGER, STRING } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import { matchingNames } from '../../expr/names.js';

const MICROSECONDS: DataType = { kind: 'timestamp', unit: 'us' };

/** By PostgreSQL's type, ours and the cast that gives its binary form. Any other type is read as text. */
const TYPES = new Map<string, [DataType, string]>([
  ['float8', [FLOAT, '']],
  // By way of text a real of 151.2 stays 151.2. Widened directly it would be 151.1999969482422. The text is exact
  // because each transaction sets extra_float_digits.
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

/** Text is grouped and compared byte by byte, as the frame does. The column's collation may find ABC equal to abc. */
const AS_TEXT = '::text COLLATE "C"';
/** The most decimal digits that a double, and a 64-bit integer, always hold exactly. */
const DOUBLE_DIGITS = 15;
const BIGINT_DIGITS = 18;

/** A relation's columns, with each domain followed down to its base type. */
const COLUMNS = `
  WITH RECURSIVE typed AS (
    SELECT attnum, attname, atttypid AS type, atttypmod AS modifier FROM pg_attribute
    WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT attnum, attname, typbasetype, typtypmod FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd')
  SELECT attname AS name, CASE typtype WHEN 'e' THEN 'enum' ELSE typname END AS family,
    format_type(type, -1) AS "sqlType", format_type(type, modifier) AS declared
  FROM typed JOIN pg_type t ON t.oid = type WHERE typtype <> 'd' ORDER BY attnum`;

const RELATION = `
  SELECT $1::regclass::text AS sql, EXISTS (
    SELECT FROM pg_class WHERE relkind IN ('v', 'f')
      AND oid IN (SELECT $1::regclass UNION SELECT relid FROM pg_partition_tree($1::regclass))) AS volatile`;

/** A column, with the SQL that reads it. */
export interface SqlField extends Field {
  readonly sql: string;
}

/** A column of a relation. */
export interface StoredField extends SqlField {
  /** The name of its type in the catalog, or `enum`, and that type as a cast spells it. */
  readonly family: string;
  readonly sqlType: string;
  /** Whether it is a numeric with so few digits that each value has a double of its own. */
  readonly isShortDecimal: boolean;
}

/** What to take of a relation. */
export interface Selection {
  /** The default is all. */
  readonly columns?: readonly string[];
  /** The frame's key columns, whose values must stay distinct. */
  readonly id?: string;
  readonly time?: string;
}

/** A table or view, as the database's own catalog spells it. */
export interface PostgresRelation {
  readonly sql: string;
  readonly fields: readonly StoredField[];
  /** Its rows can change without a transaction here: it is a view, or is or has a foreign table. */
  readonly volatile: boolean;
}

/** One of a relation's columns. */
export function fieldOf({ sql, fields }: PostgresRelation, name: string): StoredField {
  const field = fields.find((other) => other.name === name);
  if (field) return field;
  const known = fields.map((other) => other.name);
  throw new QuantframeError('UNKNOWN_COLUMN', `${sql} has no column ${name}. ${suggest(name, known)}`);
}

/** How to read a key of type numeric that has more digits than a double: rounding would merge ids, or times. */
function exactKey(column: string, role: 'id' | 'time', digits: number, scale: number): [DataType, string] | undefined {
  if (scale === 0 && (digits <= BIGINT_DIGITS || role === 'time')) return [BIGINT, `${column}::int8`];
  return role === 'id' ? [STRING, `trim_scale(${column})${AS_TEXT}`] : undefined;
}

/** Looks a relation up by name. */
export async function describe(client: pg.ClientBase, table: string, selection: Selection): Promise<PostgresRelation> {
  const [relation] = (await client.query(RELATION, [table])).rows;
  const { rows } = await client.query(COLUMNS, [table]);
  const names = selection.columns ?? rows.map(({ name }) => name);
  const fields = rows.map(({ name, family, sqlType, declared }): StoredField => {
    const column = pg.escapeIdentifier(name);
    const role = (['id', 'time'] as const).find((key) => matchingNames(selection[key] ?? '', names).includes(name));
    const [digits = Infinity, scale] = declared.match(/-?\d+/g)?.map(Number) ?? [];
    const isShortDecimal = family === 'numeric' && digits <= DOUBLE_DIGITS;
    const exact = family === 'numeric' && role && !isShortDecimal ? exactKey(column, role, digits, scale) : undefined;
    const [usual, cast] = TYPES.get(family) ?? [STRING, AS_TEXT];
    const [type, sql] = exact ?? [usual, column + cast];
    return { name, type, sql, family, sqlType, isShortDecimal };
  });
  return { ...relation, fields: names.map((name) => fieldOf({ ...relation, fields }, name)) };
}
