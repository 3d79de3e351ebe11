// npm run test:alphalens: the factor report beside alphalens-reloaded, on real prices.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { Engine, Table } from 'quantframe';
import { readSeries } from 'quantframe/io';

const DATA = '../shared/data/us-stocks';
const settings = { horizons: [1, 5, 20], buckets: 5 };
const PERIOD = 60;

const engine = new Engine();
const { frame, id, time } = await readSeries({ path: `${DATA}/prices` });
await engine.frames.bind('prices', frame, { id, time });

// The two cut buckets alike where those divide the ids evenly, so take such a number of stocks that have every date.
const counts = await engine.latest('CUMSUM(ISFINITE(`Adj Close`))', { sort: 'value desc' });
const complete = counts.toRows().filter(({ value }) => value === counts.column('value').get(0));
const ids = complete.slice(0, complete.length - (complete.length % settings.buckets)).map((row) => row.id);
const listed = readFileSync(`${DATA}/StockTable.tsv`, 'utf8')
  .split('\n')
  .map((line) => line.split('\t'));
const sectors = Object.fromEntries(ids.map((own) => [own, listed.find(([, symbol]) => symbol === `$${own}`)[0]]));
await engine.frames.bind('sectors', Table.from({ id: ids, Sector: Object.values(sectors) }), { id: 'id' });

const input = JSON.stringify({ ...settings, period: PERIOD, sectors, folder: `${DATA}/prices` });
const script = `${import.meta.dirname}/answers.py`;
const answers = JSON.parse(execFileSync(process.env.PYTHON ?? 'python3', [script], { input, maxBuffer: Infinity }));

// alphalens leaves out the last dates for every horizon, since the longest has no return there.
const to = Object.keys(answers[0].ic).at(-1);
const options = { ...settings, price: '`Adj Close`', where: '!ISNULL(Sector)', to };
const factor = `ROC(\`Adj Close\`, ${PERIOD})`;
const report = await engine.factorReport(factor, options);
const bySector = await engine.factorReport(factor, { ...options, by: 'Sector' });

function assertClose(actual, expected, label) {
  assert.ok(typeof actual === 'number' && Math.abs(actual - expected) < 1e-9, `${label}: ${actual}, not ${expected}`);
}

function assertSeries(rows, name, expected, leastDates = 1000) {
  const ours = new Map(rows.map((row) => [row.time.toISOString().slice(0, 10), row[name]]));
  assert.ok(Object.keys(expected).length >= leastDates, `${name} has too few dates`);
  for (const [date, value] of Object.entries(expected)) assertClose(ours.get(date), value, `${name} on ${date}`);
}

for (const [index, horizon] of settings.horizons.entries()) {
  const theirs = answers[index];
  const rowsOf = (table) => table.toRows().filter((row) => row.horizon === horizon);
  describe(`${ids.length} stocks at a horizon of ${horizon}`, () => {
    it('have the same rank IC, and statistics of it', () => {
      assertSeries(rowsOf(report.ic), 'ic', theirs.ic);
      for (const [name, value] of Object.entries(theirs.summary))
        assertClose(rowsOf(report.summary)[0][name], value, name);
    });

    it('have the same rank IC in each sector', () => {
      const rows = rowsOf(bySector.ic);
      for (const [sector, values] of Object.entries(theirs.sectors))
        assertSeries(
          rows.filter((row) => row.Sector === sector),
          'ic',
          values,
          100,
        );
    });

    it('have the same returns', () => {
      const rows = rowsOf(report.returns);
      assertSeries(rows, 'longShort', theirs.longShort);
      for (const [i, values] of theirs.returns.entries()) assertSeries(rows, `bucket_${i + 1}`, values);
    });

    it('have the same turnover and autocorrelation', () => {
      const rows = rowsOf(report.turnover);
      assertSeries(rows, 'autocorrelation', theirs.autocorrelation);
      for (const [i, values] of theirs.turnover.entries()) assertSeries(rows, `bucket_${i + 1}`, values);
    });
  });
}
