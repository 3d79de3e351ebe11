// Builds examples/playground as a user's project would be built: against the packed library.
import { execSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { pack } from './pack.mjs';
import { whenStale } from './stale.mjs';

const ROOT = 'examples/playground';
const inPlayground = (command) => execSync(command, { cwd: ROOT, stdio: 'inherit' });

await whenStale(`${ROOT}/node_modules/quantframe`, ['dist', 'package.json', `${ROOT}/package-lock.json`], () => {
  mkdirSync('.cache', { recursive: true });
  inPlayground(`npm install --no-save --prefer-offline --ignore-scripts "${pack(resolve('.cache'))}"`);
});
inPlayground('npm run --silent build -- --logLevel warn');
