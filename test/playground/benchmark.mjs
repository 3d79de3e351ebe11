import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runnerImport } from 'vite';
import { button, eventually } from './actions.mjs';
import { intercept, openView, testInBoth } from './site.mjs';

test('the benchmark times each library, whose results all agree', async (t) => {
  const { page } = await openView(t, '#benchmark');
  await button(page, 'Run the benchmark').click();
  await button(page, 'Stop').click();
  await button(page, 'Run the benchmark').click();
  await eventually(page.getByRole('status')).toHaveText(/^Finished/, { timeout: 180_000 });
  await eventually(page.getByRole('cell', { name: /\d m?s$/ })).toHaveCount(15);
  await eventually(page.getByRole('cell', { name: /× (slower|faster)$/ })).toHaveCount(7);
  await eventually(page.getByRole('cell', { name: 'No window function does this' })).toHaveCount(1);
});

test('warm-up goes on until times stop falling, past a pause', async () => {
  const { warmUp } = (await runnerImport('./examples/playground/src/benchmark/timing.ts', { configFile: false }))
    .module;
  const rounds = [360, 200, 205, 140, 100, 103, 99, 'unused'];
  assert.equal(await warmUp(async () => rounds.shift()), 99);
  assert.deepEqual(rounds, ['unused']);
});

testInBoth('a download that is cut, or that stalls, ends the run and says so', async (t) => {
  const { page, faults } = await openView(t, '#benchmark');
  const sendStart = (response, then) => response.writeHead(200, { 'content-length': 1e6 }).write('\0asm', then);
  intercept(t, /duckdb.*\.wasm$/, (response) => sendStart(response, () => response.destroy()));
  await button(page, 'Run the benchmark').click();
  await eventually(page.getByRole('status')).toHaveText(/^DuckDB-wasm did not load \(.+\)\. Check the connection/);
  // Browsers log the request that failed.
  faults.splice(0, Infinity, ...faults.filter((fault) => !/net::ERR_|Error in input stream/.test(fault)));

  await page.clock.install();
  const stalled = new Promise((resolve) => intercept(t, /duckdb.*\.wasm$/, (response) => sendStart(response, resolve)));
  await button(page, 'Run the benchmark').click();
  await stalled;
  await eventually(async () => {
    await page.clock.fastForward(30_000);
    assert.match(await page.getByRole('status').textContent(), /^DuckDB-wasm did not load \(nothing arrived for 30 s/);
  }).toPass({ timeout: 30_000 });
  await eventually(button(page, 'Run the benchmark')).toBeVisible();
});
