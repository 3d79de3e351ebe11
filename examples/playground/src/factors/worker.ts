// A factor's report over a generated market, and the ids that it favours today.
import { expose } from 'comlink';
import { DataFrame, Engine, type FactorReport } from 'quantframe';
import { cumsum } from 'quantframe/arrays';
import { functionHelp, problemOf } from '../editor/from-engine';
import type { Problem } from '../editor/types';
import { generateMarket } from '../market';

const SIZE = { series: 500, days: 1260 };

const engine = new Engine();
const bound = engine.frames.bind('prices', DataFrame.from(generateMarket(SIZE)), { id: 'id', time: 'date' });
let running = new AbortController();

/** What the charts of one horizon draw. Times are in seconds, and null is a gap. */
function linesOf({ ic, returns, turnover }: FactorReport, horizon: number) {
  const cells = (table: FactorReport['ic'], name: string) => {
    const horizons = table.column('horizon').toValues();
    return table
      .column(name)
      .toValues()
      .filter((_, row) => horizons[row] === horizon) as (number | null)[];
  };
  const ics = cells(ic, 'ic').map((value) => value ?? Number.NaN);
  return {
    time: cells(ic, 'time').map((time) => Number(time) / 1000),
    ic: Array.from(cumsum(ics), (total) => (Number.isNaN(total) ? null : total)),
    wealth: cells(returns, 'wealth'),
    drawdown: cells(returns, 'drawdown'),
    turnover: cells(turnover, 'bucket_1'),
    autocorrelation: cells(turnover, 'autocorrelation'),
  };
}

async function study(formula: string, horizons: number[], buckets: number, signal: AbortSignal) {
  const start = performance.now();
  const report = await engine.factorReport(formula, { price: 'Price', horizons, buckets, signal });
  const reported = performance.now();
  // Ties share the first bucket that they reach, so a condition that no id passes would otherwise list them all.
  const where = `NTILE(factor, ${buckets}, ties = 'together') == 1 && factor > CS_MIN(factor)`;
  const screen = await engine.latest({ factor: formula, sector: 'Sector' }, { where, sort: 'factor desc', signal });
  return {
    buckets,
    rows: SIZE.series * SIZE.days,
    times: { report: reported - start, screen: performance.now() - reported },
    summary: report.summary.toRows() as Record<string, number | null>[],
    lines: Object.fromEntries(horizons.map((horizon) => [horizon, linesOf(report, horizon)])),
    screen: screen
      .toRows()
      .map(({ id, sector, factor }) => ({ id: String(id), sector: String(sector), factor: Number(factor) })),
  };
}

const session = {
  vocabulary: () => ({ functions: functionHelp(), columns: ['Price', 'High', 'Low', 'Volume', 'Sector'] }),

  /** Studies a factor, in place of any that is still running. */
  async run(formula: string, horizons: number[], buckets: number): Promise<{ study?: Study; problem?: Problem }> {
    running.abort();
    const { signal } = (running = new AbortController());
    await bound;
    try {
      return { study: await study(formula, horizons, buckets, signal) };
    } catch (error) {
      return { problem: problemOf(formula, error) };
    }
  },
};

/** What the page can ask of the worker. */
export type Session = typeof session;

/** What the page draws. */
export type Study = Awaited<ReturnType<typeof study>>;

expose(session);
