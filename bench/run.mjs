// npm run bench -- [suite…] [--only REGEXP] [--quick | --full] [--json FILE]
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    quick: { type: 'boolean' },
    full: { type: 'boolean' },
    json: { type: 'string' },
  },
});
const here = import.meta.dirname;
if (!existsSync(join(here, 'node_modules'))) execSync('npm ci', { cwd: here, stdio: 'inherit' });

const known = readdirSync(join(here, 'suites')).map((file) => file.replace(/\.mjs$/, ''));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no suite ${unknown}. The suites are ${known.join(', ')}.`);

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
if (flags.json) writeFileSync(flags.json, '');
// Each suite gets a process of its own, so that none inherits another's heap or compiled code.
for (const name of positionals.length > 0 ? positionals : known) {
  console.log(`\n## ${name}`);
  const env = { ...process.env, BENCH: JSON.stringify({ ...flags, suite: name }) };
  execFileSync(process.execPath, ['--expose-gc', join(here, 'suites', `${name}.mjs`)], { env, stdio: 'inherit' });
}
