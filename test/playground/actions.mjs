import { expect } from 'playwright/test';
import { openView, savedBy } from './site.mjs';

/** Playwright's assertions, which wait, with time for a busy machine. */
export const eventually = expect.configure({ timeout: 30_000 });

export const button = (page, name) => page.getByRole('button', { name });
export const editorOf = (page) => page.getByRole('textbox', { name: 'Formula' });
export const noteOf = (page) => page.getByRole('note');
export const chartOf = (page) => page.locator('.price-chart');

/** The cells of one column of the screener table, from 1. */
export const cellsOf = (page, column) => page.locator(`tbody td:nth-child(${column})`);

/** Opens the screener, with any formula in its address, and waits for its first results. */
export async function openScreener(t, { formula, ...settings } = {}) {
  const opened = await openView(t, formula ? `#screener?${new URLSearchParams({ formula })}` : '', settings);
  await eventually(opened.page.getByText('History, 630,000 rows')).toBeVisible();
  return opened;
}

/** Puts a formula in the editor, as pasting would. `fill` can lose its selection to CodeMirror's, and then appends. */
export async function setFormula(page, text) {
  await editorOf(page).press('ControlOrMeta+a');
  await (text ? page.keyboard.insertText(text) : page.keyboard.press('Delete'));
}

/** Goes to another view. */
export const follow = (page, name) => page.getByRole('link', { name }).click();

/** Reloads the page, once its address has caught up with a setting. */
export async function reload(page, setting) {
  await eventually.poll(() => page.evaluate(() => location.hash)).toMatch(setting);
  await page.reload();
}

/** Drops files, given as text or bytes by name, on the editor, which would take their text if it could. */
export async function drop(page, files) {
  const contents = Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]]);
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of contents) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, contents);
  await editorOf(page).dispatchEvent('drop', { dataTransfer });
}

/** Chooses an item of the Download menu, and gives the file's bytes. */
export async function download(page, item) {
  await button(page, 'Download').click();
  return (await savedBy(page, () => button(page, item).click())).bytes;
}

/** The rows of a CSV download, as lists of cells. */
export async function downloadRows(page, item) {
  const lines = String(await download(page, item))
    .trim()
    .split(/\r?\n/);
  return lines.slice(1).map((line) => line.split(','));
}

/** How many different opaque colours a canvas has. */
export function countColours(canvas) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer).filter((pixel) => pixel >>> 24 === 255)).size;
}
