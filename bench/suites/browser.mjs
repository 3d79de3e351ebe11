// The least that a result costs in Chromium, which gives new pages to every large array, beside what it costs in Node.
// The matrix has the functions themselves, and is sampled in the same way.
import { chromium } from 'playwright';
import { launchOptions } from '../../test/support/chromium.js';
import { holdLiveHeap, quick, report, shown } from '../harness.mjs';
import { bound, market } from '../market.mjs';
import { measure } from '../matrix/measure.mjs';
import { hasChromium } from '../matrix/plan.mjs';

const [SERIES, DAYS] = quick ? [10, 100] : [3000, 2520];
const WARM_MS = quick ? 1 : 2000;
/** The most that Chromium should take, as a multiple of Node's time. */
const TARGET = 1.5;

/** Runs in a worker, without the library. It copies its share of a column into new arrays, and hands those over. */
function copyShare(rows) {
  const share = new Float64Array(rows).fill(1);
  globalThis.onmessage = () => {
    for (let from = 0; from < rows; from += 2 ** 17) {
      const { buffer } = share.slice(from, from + 2 ** 17);
      postMessage(buffer, [buffer]);
    }
    postMessage('done');
  };
}

/** Runs on the page. */
function startWorkers({ source, rows }) {
  const count = navigator.hardwareConcurrency;
  const url = URL.createObjectURL(new Blob([`(${source})(${Math.ceil(rows / count)})`]));
  const workers = Array.from({ length: count }, () => new Worker(url));
  const copy = (worker) =>
    new Promise((resolve) => {
      const chunks = [];
      worker.onmessage = ({ data }) => (data === 'done' ? resolve(chunks) : chunks.push(data));
      worker.postMessage('copy');
    });
  globalThis.timeCopy = async () => {
    const start = performance.now();
    await Promise.all(workers.map(copy));
    return performance.now() - start;
  };
}

async function bareCopyTime() {
  const browser = await chromium.launch(launchOptions());
  const page = await browser.newPage();
  // A browser that has just started keeps both cores busy for a few seconds.
  if (!quick) await page.waitForTimeout(5000);
  await page.evaluate(startWorkers, { source: String(copyShare), rows: SERIES * DAYS });
  const times = [];
  await measure({ work: async () => times.push(await page.evaluate(() => globalThis.timeCopy())) }, WARM_MS);
  await browser.close();
  return Math.min(...times);
}

if (hasChromium) {
  const bare = await bareCopyTime();
  const { day, Close } = market(SERIES, DAYS, 1, { labels: false });
  const [engine] = await bound({ id: day.map((_, row) => row / DAYS), date: day, Close });
  holdLiveHeap();
  const { ms } = await measure({ work: () => engine.history('-Close') }, WARM_MS);
  report('a copy of a column by bare workers in Chromium', shown(bare), { ms: bare });
  report('-Close in Node', shown(ms), { ms, ratios: { 'bare workers in Chromium': bare / ms } });
  console.log(
    `So only a function that takes ${shown((bare - ms) / (TARGET - 1))} in Node can be within ${TARGET}× of it.`,
  );
}
