// Writes spark-answers.json: what PySpark and pandas give for spark-cases.js. It needs Java, and $PYTHON with both.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { runnerImport } from 'vite';

const here = (name) => join(import.meta.dirname, name);
const { CASES, TABLES } = (await runnerImport(here('spark-cases.js'))).module;
execFileSync(process.env.PYTHON ?? 'python3', [here('record_spark.py'), here('spark-answers.json')], {
  input: JSON.stringify({ tables: TABLES, cases: CASES.map(([expression]) => expression) }),
  stdio: ['pipe', 'inherit', 'inherit'],
  env: { ...process.env, TZ: 'UTC' },
});
