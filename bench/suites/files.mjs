// From a file to DECILE(RSI(Close, 14)), as whole processes beside Python's Polars: start-up, reading and writing included.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, fsyncSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readCsv, readParquet } from '../../dist/io.js';
import { writeFolder, writeLongFile } from '../bar-files.mjs';
import { assertClose, median, quick, report, selected, temporaryFolder } from '../harness.mjs';
import { PYTHON } from '../python.mjs';

const [SERIES, DAYS] = quick ? [20, 400] : [3000, 2520];
const RUNS = quick ? 1 : 3;
const root = join(import.meta.dirname, '../..');
const script = (name) => join(root, 'bench/python', name);
const folder = temporaryFolder();

const READ_ALL = `import { writeFileSync } from 'node:fs';
  import { readCsv } from './dist/io.js';
  const table = await (await readCsv({ path: process.argv[1] })).collect();
  writeFileSync(process.argv[2], String(table.column('Close').get(table.numRows - 1)));`;

const query = (input, output, ...flags) => [
  join(root, 'dist/cli.js'),
  'query',
  'DECILE(RSI(Close, 14))',
  input,
  '--out',
  output,
  ...flags,
];
const history = (input, output) => query(input, output, '--history');

/** Each job: what Polars is asked, the extension of the output, our arguments to Node, and the least ratio aimed for. */
const JOBS = {
  'the newest deciles': { polars: 'newest', extension: 'csv', ours: query, target: 2 },
  'every date in Parquet': { polars: 'history', extension: 'parquet', ours: history, target: 2 },
  'every date in CSV': { polars: 'history', extension: 'csv', ours: history, target: 2 },
  'all columns': {
    polars: 'read',
    extension: 'txt',
    ours: (input, output) => ['--input-type=module', '-e', READ_ALL, input, output],
    target: 1.5,
  },
};
const [NEWEST, TO_PARQUET, TO_CSV, ALL_COLUMNS] = Object.keys(JOBS);

const csvFile = (layout) => (path) => writeLongFile(path, SERIES, DAYS, layout);
const parquetFile = (layout) => (path) => {
  csvFile(layout)(`${path}.csv`);
  execFileSync(PYTHON, [script('files.py'), 'convert', `${path}.csv`, path]);
  rmSync(`${path}.csv`);
};

/** Each input: its name, its file's, how it is written, and the jobs that it is timed in. */
const INPUTS = [
  ['CSV by id', 'id.csv', csvFile({ order: 'id' }), [NEWEST, TO_PARQUET, TO_CSV, ALL_COLUMNS]],
  ['CSV by date', 'date.csv', csvFile({ order: 'date' }), [NEWEST, TO_PARQUET, TO_CSV]],
  ['CSV with 17 digits', 'long.csv', csvFile({ order: 'id', digits: 17 }), [NEWEST, ALL_COLUMNS]],
  ['CSV with quotes', 'quoted.csv', csvFile({ order: 'id', quoted: true }), [NEWEST, ALL_COLUMNS]],
  ['a CSV file for each id', 'prices', (path) => writeFolder(path, SERIES, DAYS), [NEWEST]],
  ['Parquet by id', 'id.parquet', parquetFile({ order: 'id' }), [NEWEST, TO_PARQUET, TO_CSV]],
  ['Parquet by date', 'date.parquet', parquetFile({ order: 'date' }), [NEWEST, TO_PARQUET]],
];

// Where this is set, every start of Node reads a file of certificates, which neither program needs.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

function measure(output, ...command) {
  rmSync(output, { force: true });
  return JSON.parse(execFileSync(PYTHON, [script('process.py'), ...command], { cwd: root, env, encoding: 'utf8' }));
}

/** The number of a result's rows, and the deciles of its last date in order of id. Earlier ones differ by the warm-up. */
async function summaryOf(path) {
  if (path.endsWith('.txt')) return [Number(readFileSync(path, 'utf8'))];
  const frame = await (path.endsWith('.csv') ? readCsv : readParquet)({ path });
  const lastDay = new Date(Date.UTC(2010, 0, DAYS)).toISOString().slice(0, 10);
  const rows = (await frame.filter(`time >= '${lastDay}'`).collect()).toRows();
  rows.sort((a, b) => (basename(a.id) < basename(b.id) ? -1 : 1));
  return [await frame.count(), ...rows.map(({ value }) => Number(value))];
}

async function compareJob(name, input, { polars, extension, ours, target }) {
  const outputs = ['ours', 'theirs'].map((whose) => join(folder, `${whose}.${extension}`));
  const commands = [
    [process.execPath, ...ours(input, outputs[0])],
    [PYTHON, script('files.py'), polars, input, outputs[1]],
  ];
  // The two take turns, so that a busy moment of the machine weighs on both.
  const turns = Array.from({ length: RUNS }, () => commands.map((command, i) => measure(outputs[i], ...command)));
  assertClose(await summaryOf(outputs[0]), await summaryOf(outputs[1]), { tolerance: 0, label: 'Polars' });
  for (const output of outputs) rmSync(output);
  const [we, they] = [0, 1].map((i) =>
    Object.fromEntries(['ms', 'cpuMs', 'peak'].map((key) => [key, median(turns.map((turn) => turn[i][key]))])),
  );
  const shown = ({ ms, cpuMs, peak }) =>
    `${Math.round(ms)} ms (${Math.round(cpuMs)} of CPU), ${Math.round(peak / 1e6)} MB`;
  const ratio = they.ms / we.ms;
  const misses = quick
    ? ''
    : `${ratio < target ? `, MISSES ${target}×` : ''}${we.peak > they.peak ? ', MISSES its memory' : ''}`;
  report(name, `${shown(we)} | Polars ${shown(they)}, ${ratio.toPrecision(3)}×${misses}`, {
    ...we,
    polars: they,
    ratios: { Polars: ratio },
  });
}

const hasPolars = spawnSync(PYTHON, ['-c', 'import polars']).status === 0;
if (!hasPolars) console.log('Skipping files.py: polars is not installed.');
for (const [inputName, file, write, jobs] of hasPolars ? INPUTS : []) {
  // Starting Python takes most of a quick run, so that tries each job only on the first input.
  const tried = quick && inputName !== INPUTS[0][0] ? jobs.slice(0, 1) : jobs;
  const chosen = tried.filter((job) => selected(`${inputName} to ${job}`));
  if (chosen.length === 0) continue;
  const path = join(folder, file);
  write(path);
  // Otherwise the system would write the input to disk while a job is timed.
  const descriptor = openSync(path, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);
  if (statSync(path).isFile())
    console.log(`${inputName}: ${SERIES * DAYS} rows, ${Math.round(statSync(path).size / 1e6)} MB`);
  for (const job of chosen) await compareJob(`${inputName} to ${job}`, path, JOBS[job]);
  rmSync(path, { recursive: true });
}
