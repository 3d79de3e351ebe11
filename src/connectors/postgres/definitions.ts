import type pg from 'pg';

/**
 * A snapshot covers rows, but PostgreSQL always resolves names and plans with the newest catalog. So after a RENAME, a
 * replaced view, a dropped partition or a TRUNCATE, an old snapshot reads rows that it never had.
 *
 * A query of the catalog does obey the snapshot. This one takes the relations that the transaction has locked, and finds
 * any that the snapshot lacks, or whose catalog rows a later transaction has replaced. `xmax` holds the low 32 bits of
 * that transaction's id. Functions and enums take no locks, so all of them are checked.
 */
const CHANGED = `
  WITH used AS (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation'),
  classes AS (SELECT c.xmax, c.relnamespace FROM used LEFT JOIN pg_class c ON c.oid = relation),
  replacers AS (
    SELECT xmax FROM classes
    UNION SELECT xmax FROM pg_namespace WHERE oid IN (SELECT relnamespace FROM classes)
    UNION SELECT xmax FROM pg_attribute WHERE attrelid IN (TABLE used)
    UNION SELECT xmax FROM pg_rewrite WHERE ev_class IN (TABLE used)
    UNION SELECT xmax FROM pg_inherits WHERE inhparent IN (TABLE used)
    UNION SELECT xmax FROM pg_policy WHERE polrelid IN (TABLE used)
    UNION SELECT xmax FROM pg_proc
    UNION SELECT xmax FROM pg_enum)
  SELECT FROM replacers,
    LATERAL (SELECT pg_snapshot_xmin(pg_current_snapshot())::text::int8) s (oldest),
    LATERAL (SELECT (xmax::text::int8 - oldest) & 4294967295) d (ahead)
  WHERE CASE
    WHEN xmax IS NULL THEN true
    WHEN xmax <> 0 AND ahead < 2147483648 THEN pg_xact_status((oldest + ahead)::text::xid8) = 'committed' END`;

/** Whether anything that a transaction has read was redefined after its snapshot. Ask while it still has its locks. */
export async function definitionsChanged(client: pg.ClientBase): Promise<boolean> {
  return (await client.query(CHANGED)).rows.length > 0;
}
