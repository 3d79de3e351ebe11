// The PySpark adapter beside Spark's own ways of doing the same. Every job is timed in Python, by bench/python/spark.py.
import { execFileSync, spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { assertClose, quick, report, selected } from '../harness.mjs';
import { PYTHON } from '../python.mjs';

const NAMES = {
  latest: 'latest DECILE(RSI), 250 days',
  rsi: 'history RSI, 2,520 days',
  deciles: 'history DECILE(RSI), 2,520 days',
  cdf: 'POISSON_CDF',
  quantile: 'POISSON_QUANTILE',
};
/** A pandas_udf needs no shuffle, and so is a stronger peer than those that the target is set against. */
const targetFor = (peer) => (peer.startsWith('pandas_udf') ? 0 : 2);
const rows = Number(process.env.SPARK_ROWS ?? 7_560_000);
const cores = availableParallelism();
const cases = Object.keys(NAMES).filter((key) => selected(NAMES[key]));

function measure() {
  const settings = JSON.stringify({ rows, cores, cases, runs: 3, node: process.execPath });
  const script = join(import.meta.dirname, '../python/spark.py');
  const results = JSON.parse(execFileSync(PYTHON, [script, settings], { stdio: 'pipe', maxBuffer: 2 ** 28 }));
  for (const [key, { quantframe: ours, ...peers }] of Object.entries(results)) {
    const [perCore, bytes] = [rows / ours.ms / 1000 / cores, ours.shuffled / rows];
    const notes = [
      `${Math.round(ours.ms)} ms (${perCore.toFixed(2)} million rows a second a core, ${bytes.toFixed(1)} bytes a row shuffled)`,
    ];
    const ratios = {};
    for (const [label, peer] of Object.entries(peers)) {
      assertClose(ours.sums, peer.sums, { label });
      ratios[label] = peer.ms / ours.ms;
      const missed = ratios[label] < targetFor(label) ? `, MISSES ${targetFor(label)}×` : '';
      notes.push(`${label} ${Math.round(peer.ms)} ms, ${ratios[label].toFixed(2)}×${missed}`);
    }
    report(NAMES[key], notes.join(' | '), { rows, ms: ours.ms, ratios, shuffled: ours.shuffled });
  }
}

const installed = () => spawnSync(PYTHON, ['-c', 'import pandas, pyarrow, pyspark, scipy, talib']).status === 0;
if (quick) console.log('Skipping Spark, which takes minutes. npm run test:spark checks the adapter.');
else if (!installed()) console.log('Skipping Spark: the packages of .ci/requirements.txt are not installed.');
else if (cases.length > 0) measure();
