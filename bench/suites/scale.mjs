// At ten times the usual size, a row should cost the same time and memory. And memory should not grow with use.
import { setTimeout } from 'node:timers/promises';
import { quick, report, selected, time } from '../harness.mjs';
import { bound, random } from '../market.mjs';

const DAYS = 2520;
const SERIES = quick ? 30 : 3000;
const MAIN = 'DECILE(RSI(Close, 14))';

/** Memory in use, once what is garbage has been collected and handed back. */
async function settledMemory() {
  for (let i = 0; i < 3; i++) {
    globalThis.gc();
    await setTimeout(quick ? 0 : 150);
  }
  return process.memoryUsage.rss();
}

/** Closes alone, since a whole market of ten times the size would take gigabytes. */
function boundCloses(series) {
  const [next, rows] = [random(1), new Int32Array(series * DAYS)];
  let price = 0;
  const Close = new Float64Array(rows.length).map(
    (_, row) => (price = row % DAYS ? price * (0.98 + 0.04 * next()) : 100),
  );
  return bound({ id: rows.map((_, row) => row / DAYS), date: rows.map((_, row) => row % DAYS), Close });
}

/** Nanoseconds a row for each formula, and the bytes a row that the first query adds, with its result. */
async function costs(series, formulas) {
  const [[engine], rows] = [await boundCloses(series), series * DAYS];
  const before = await settledMemory();
  await engine.history(MAIN);
  const bytes = (process.memoryUsage.rss() - before) / rows;
  const times = [];
  for (const formula of formulas) times.push(((await time(() => engine.history(formula))) * 1e6) / rows);
  await engine.close();
  return { bytes, times };
}

if (selected('memory over 1,000 queries')) {
  const [engine, prices] = await boundCloses(SERIES);
  const [next, samples, every] = [random(2), [], quick ? 2 : 200];
  for (let query = 1; query <= 5 * every; query++) {
    // Mostly the newest bar is revised, and sometimes an old one.
    const date = query % 10 === 0 ? Math.floor(next() * DAYS) : DAYS - 1;
    await prices.upsert(
      Array.from({ length: 20 }, (_, i) => ({ id: (query * 37 + i * 7) % SERIES, date, Close: 50 + 100 * next() })),
    );
    await engine.history(MAIN);
    if (query % every === 0) samples.push(Math.round((await settledMemory()) / 1e6));
  }
  report('memory over 1,000 queries', `${samples.join(', ')} MB after each fifth, with updates between them`, {
    samples,
  });
  await engine.close();
}

if (selected('ten times')) {
  const formulas = [MAIN, 'RSI(Close, 14)', 'STDDEV(Close, 20)', 'SMA(ZSCORE(ROC(Close, 5)), 5)'];
  const [usual, large] = [await costs(SERIES, formulas), await costs(10 * SERIES, formulas)];
  for (const [i, formula] of formulas.entries()) {
    const multiple = large.times[i] / usual.times[i];
    const text = `${usual.times[i].toFixed(2)} and ${large.times[i].toFixed(2)} ns a row, ${multiple.toFixed(2)} times (at most 1.3)`;
    report(`ten times, ${formula}`, text, { multiple });
  }
  // A row is a 4-byte id, a 4-byte date and a close going in, and a double coming out.
  const text = `${usual.bytes.toFixed(1)} and ${large.bytes.toFixed(1)} bytes a row (at most 48, twice input plus output)`;
  report('ten times, extra memory of the main job', text, { bytes: [usual.bytes, large.bytes] });
}
