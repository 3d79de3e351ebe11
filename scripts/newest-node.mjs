// Runs a command with the Node that .ci/install puts in .cache/node, or with the usual one if that is not there.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';

const [command, ...args] = process.argv.slice(2);
const PATH = join(import.meta.dirname, '../.cache/node/node_modules/.bin') + delimiter + process.env.PATH;
const { status, error } = spawnSync(command, args, { stdio: 'inherit', env: { ...process.env, PATH } });
if (error) throw error;
process.exitCode = status ?? 1;
