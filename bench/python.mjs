import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quick, SAMPLING, temporaryFolder } from './harness.mjs';

/** The interpreter that has the peers of bench/python/requirements.txt. */
export const PYTHON = process.env.PYTHON ?? 'python3';

/** The one that has those of bench/python/forecasting.txt, which need an older pandas. .ci/install makes it. */
export const FORECASTING_PYTHON =
  process.env.FORECASTING_PYTHON ?? join(import.meta.dirname, '../.cache/statsforecast/bin/python');

/**
 * Runs a script of bench/python on Float64Arrays and JSON settings. Gives `{ ms, first, result }` for each
 * label that it measured, ready to spread into a peer. A label is absent if its package is not installed. Put in
 * `settings` the `seconds` and `iterations` that `compare` gets, so that both sides are sampled alike.
 */
export function python(script, arrays, settings = {}, interpreter = PYTHON) {
  const folder = temporaryFolder();
  try {
    for (const [name, values] of Object.entries(arrays)) writeFileSync(join(folder, `${name}.f64`), values);
    const args = [
      join(import.meta.dirname, 'python', script),
      folder,
      JSON.stringify({ ...SAMPLING, ...settings, quick }),
    ];
    const lines = execFileSync(interpreter, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }).split('\n');
    const read = (file) => new Float64Array(new Uint8Array(readFileSync(join(folder, file))).buffer);
    const measured = lines.filter(Boolean).map((line) => JSON.parse(line));
    return Object.fromEntries(measured.map(({ label, ms, first, file }) => [label, { ms, first, result: read(file) }]));
  } catch (error) {
    const absent = error.code === 'ENOENT' ? interpreter : /No module named (\S+)/.exec(error.stderr)?.[1];
    if (!absent) throw error;
    console.log(`Skipping ${script}: ${absent} is not installed.`);
    return {};
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The faster of a script's two measurements of a label: on one thread, and on all. */
export const fasterOf = (measured, label) =>
  [measured[`${label} alone`], measured[`${label} threaded`]].sort((a, b) => a?.ms - b?.ms)[0];
