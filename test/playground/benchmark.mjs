import { test } from 'node:test';
import { button, eventually } from './actions.mjs';
import { openView } from './site.mjs';

test('the benchmark times each library, whose results all agree', async (t) => {
  const { page } = await openView(t, '#benchmark');
  await button(page, 'Run the benchmark').click();
  await button(page, 'Stop').click();
  await button(page, 'Run the benchmark').click();
  await eventually(page.getByRole('status')).toHaveText(/^Finished/, { timeout: 120_000 });
  await eventually(page.getByRole('cell', { name: /\d m?s$/ })).toHaveCount(15);
  await eventually(page.getByRole('cell', { name: /× (slower|faster)$/ })).toHaveCount(7);
  await eventually(page.getByRole('cell', { name: 'No window function does this' })).toHaveCount(1);
});
