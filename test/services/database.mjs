import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { freePort, start, until } from './processes.mjs';

/** Debian keeps the server's programs off the path. */
const DEBIAN = '/usr/lib/postgresql';
const program = (name) => (existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1), 'bin', name) : name);
const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));

/** A temporary folder, and the options that run a program in it. Neither PostgreSQL nor PgBouncer runs as root. */
function workplace() {
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-postgres-'));
  const user = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  return { folder, options: { ...user, cwd: folder } };
}

/** Runs statements on a connection of their own, and gives the rows. */
async function sql(url, text, values) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** Starts PgBouncer before a database, with one connection to it. `mode` is its `pool_mode`. */
export async function startPooler(database, mode) {
  const { folder, options } = workplace();
  const port = await freePort();
  const settings = `[databases]
postgres = host=127.0.0.1 port=${new URL(database.url).port} user=test
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
default_pool_size = 1
`;
  writeFileSync(join(folder, 'pgbouncer.ini'), settings);
  const pooler = start(existsSync(DEBIAN) ? '/usr/sbin/pgbouncer' : 'pgbouncer', ['pgbouncer.ini'], options);
  const url = `postgres://test@127.0.0.1:${port}/postgres`;
  await until('PgBouncer', () => sql(url, 'SELECT'));
  return {
    url,
    sql: (text) => sql(url, text),
    stop: () => pooler.kill().then(() => rmSync(folder, { recursive: true })),
  };
}

/** Starts PostgreSQL on loopback, with its data in a temporary folder. Given a `primary`, it is a hot standby of that. */
export async function startDatabase(primary) {
  const { folder, options } = workplace();
  const [maker, ...given] = primary
    ? ['pg_basebackup', '-d', primary.url, '--write-recovery-conf', '--checkpoint=fast']
    : ['initdb', '-U', 'test', '-A', 'trust', '-E', 'UTF8'];
  execFileSync(program(maker), ['-D', folder, '--no-sync', ...given], options);
  const port = await freePort();
  const flags = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'TimeZone=Asia/Tokyo'];
  // As some hosts have it. A real then prints with six digits.
  flags.push('-c', 'extra_float_digits=0');
  let postgres;
  const database = {
    url: `postgres://test:secret@127.0.0.1:${port}/postgres`,
    sql: (text, values) => sql(database.url, text, values),
    async start() {
      // After a crash it exits at once for as long as any of the old processes is left.
      await until('PostgreSQL', () => {
        if (!postgres)
          (postgres = start(program('postgres'), flags, options)).exited.then(() => (postgres = undefined));
        return database.sql('SELECT');
      });
    },
    /** Each of its processes has a group of its own, so they are listed and killed one by one. */
    async kill() {
      const sessions = await database.sql('SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()');
      for (const { pid } of sessions) start('kill', ['-KILL', String(pid)]);
      await postgres.kill();
    },
    async stop() {
      await postgres.kill('SIGQUIT');
      rmSync(folder, { recursive: true });
    },
  };
  await database.start();
  return database;
}
