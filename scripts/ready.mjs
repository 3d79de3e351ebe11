// Installs and builds whatever is missing, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/assemblyscript')) execSync('npm ci --ignore-scripts', { stdio: 'inherit' });
await import('./build.mjs');
