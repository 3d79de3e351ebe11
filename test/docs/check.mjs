// npm run test:docs: runs each example of the manual, in a folder that has the built package and some generated prices.
// A text block straight after an example is its exact output. A shell block runs if it only queries.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, it } from 'node:test';
import { promisify } from 'node:util';
import { temporaryFolder } from '../support/temporary-folder.js';
import { generatedCrossings } from './generated-crossings.mjs';

const BLOCK = /^```(js|sh)\n((?:(?!```).*\n)*)```\n(?:\n?```text\n((?:(?!```).*\n)*)```)?/gm;
const QUERIES = /^((npx )?quantframe (query|factor|forecast|functions|help)\b.*\n)+$/;
const PAGES = ['README.md', ...readdirSync('docs').flatMap((file) => (file.endsWith('.md') ? `docs/${file}` : []))];

/** `page` may show a file of functions, which its examples know as mine.qf. */
function newProject(page) {
  const folder = temporaryFolder();
  for (const name of ['node_modules', 'prices']) mkdirSync(join(folder, name));
  symlinkSync(resolve('.'), join(folder, 'node_modules/quantframe'));
  symlinkSync(resolve('node_modules/apache-arrow'), join(folder, 'node_modules/apache-arrow'));
  const tickers = ['AAA', 'BBB', 'CCC', 'DDD'];
  for (const [i, ticker] of tickers.entries()) {
    const rows = Array.from({ length: 90 }, (_, day) => {
      const close = (100 + 10 * Math.sin(day / (3 + i))).toFixed(2);
      return `${new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10)},${close},${close}\n`;
    });
    writeFileSync(join(folder, 'prices', `${ticker}.csv`), `Date,Close,Adj Close\n${rows.join('')}`);
  }
  writeFileSync(
    join(folder, 'sectors.csv'),
    `Symbol,Sector\n${tickers.map((name, i) => `${name},S${'ab'[i % 2]}\n`).join('')}`,
  );
  if (page.includes('market.csv'))
    execFileSync(process.execPath, [resolve('examples/sample-files.mjs')], { cwd: folder });
  writeFileSync(join(folder, 'mine.qf'), /```qf\n([^`]*)/.exec(page)?.[1] ?? '');
  return folder;
}

async function outputOf(text, language, code) {
  const cwd = newProject(text);
  const command = `quantframe() { node '${resolve('dist/cli.js')}' "$@"; }; npx() { "$@"; }\n${code}`;
  writeFileSync(join(cwd, 'example.mjs'), code);
  const [program, ...args] = language === 'js' ? [process.execPath, 'example.mjs'] : ['bash', '-ec', command];
  return (await promisify(execFile)(program, args, { cwd, timeout: 60_000 })).stdout;
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const file = path ? join(dirname(page), path) : page;
  if (!existsSync(file) || !anchor) return existsSync(file);
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor);
}

it('examples/live-bars.mjs is under 40 lines, and raises an alert on each closed crossing', async () => {
  const file = 'examples/live-bars.mjs';
  assert.ok(readFileSync(file, 'utf8').trimEnd().split('\n').length < 40);
  const { stdout } = await promisify(execFile)(process.execPath, [file], { timeout: 60_000 });
  const alerts = stdout.trimEnd().split('\n');
  for (const alert of alerts) assert.match(alert, / over VWAP \d+\.\d\d, decile \d+$/);
  assert.deepEqual(
    alerts.map((alert) => alert.split(' ', 2).join(' ')),
    generatedCrossings(),
  );
});

for (const page of PAGES) {
  const text = readFileSync(page, 'utf8');
  describe(page, { concurrency: 2 }, () => {
    for (const { 1: language, 2: code, 3: expected, index } of text.matchAll(BLOCK)) {
      if (language === 'sh' && !QUERIES.test(code)) continue;
      it(`line ${text.slice(0, index).split('\n').length}`, async () => {
        const output = await outputOf(text, language, code);
        if (expected !== undefined) assert.equal(output.trimEnd(), expected.trimEnd());
      });
    }

    it('links only to files and headings that exist', () => {
      const links = Array.from(text.matchAll(/\]\((?!https?:)([^)\s]+)/g), ([, link]) => link);
      assert.deepEqual(
        links.filter((link) => !leadsSomewhere(page, link)),
        [],
      );
    });
  });
}
