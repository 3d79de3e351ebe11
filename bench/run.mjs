// npm run bench -- [suite…] [--only REGEXP] [--quick | --full | --targets] [--json FILE]
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { temporaryFolder } from '../test/support/temporary-folder.js';

/** What --targets runs: the cases behind the targets of docs/benchmarks.md, as each suite's --only. */
const TARGETS = {
  deciles: 'native peers',
  indicators: '',
  factors: '',
  stream: '',
  bars: '',
  recurrence: 'non-linear.*(3,000 series, one thread|one series)',
  frame: 'filter, 10,000,000',
  matrix: '^(SMA|EMA|RSI|MAX|STDDEV|CORR|ATR|MACD|LOG|RANK|ZSCORE)\\(.*\\| (Chromium )?history \\| regular \\| full',
  browser: '',
  startup: '',
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    quick: { type: 'boolean' },
    full: { type: 'boolean' },
    targets: { type: 'boolean' },
    json: { type: 'string' },
  },
});
const here = import.meta.dirname;
if (!existsSync(join(here, 'node_modules'))) execSync('npm ci', { cwd: here, stdio: 'inherit' });

const known = readdirSync(join(here, 'suites')).map((file) => file.replace(/\.mjs$/, ''));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no suite ${unknown}. The suites are ${known.join(', ')}.`);

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
if (flags.targets) flags.json ??= join(temporaryFolder(), 'results.json');
if (flags.json) writeFileSync(flags.json, '');
// Each suite gets a process of its own, so that none inherits another's heap or compiled code.
for (const name of positionals.length > 0 ? positionals : flags.targets ? Object.keys(TARGETS) : known) {
  console.log(`\n## ${name}`);
  const only = flags.only || (flags.targets && TARGETS[name]) || '';
  const env = { ...process.env, BENCH: JSON.stringify({ ...flags, only, suite: name }) };
  execFileSync(process.execPath, ['--expose-gc', join(here, 'suites', `${name}.mjs`)], { env, stdio: 'inherit' });
}

if (flags.targets) {
  const results = readFileSync(flags.json, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
  const rows = results.flatMap(({ row }) => row ?? []);
  console.log(['', '| Work | Measured | Target |', '|---|---|---|', ...rows].join('\n'));
}
