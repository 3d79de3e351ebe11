import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { freePort, start, until } from './processes.mjs';

/** Debian keeps the server's programs off the path. */
const DEBIAN = '/usr/lib/postgresql';
const program = (name) => (existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1), 'bin', name) : name);
const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));

/** Starts PostgreSQL on loopback, with its data in a temporary folder. */
export async function startDatabase() {
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-postgres-'));
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(program('initdb'), ['-D', folder, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const port = await freePort();
  const flags = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'TimeZone=Asia/Tokyo'];
  let postgres;
  const database = {
    url: `postgres://test:secret@127.0.0.1:${port}/postgres`,
    async sql(text, values) {
      const client = new pg.Client(database.url).on('error', () => {});
      await client.connect();
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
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
