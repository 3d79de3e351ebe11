import { Table } from '../../data/table.js';
import { expr } from '../../expr/expr.js';
import { avg } from '../../generated/column-builders.js';
import type { ActionOptions } from '../../ops/action.js';
import { DataFrame } from '../frame/data-frame.js';
import { quantileName } from './options.js';

/** A measure of a backtest: the mean of a formula over its rows. */
interface Measure {
  readonly measure: string;
  readonly of: string;
  readonly target: number | null;
  readonly formula: string;
}

/**
 * How much of a row counts as at or below the quantile `p`. A whole count covers a stretch of the CDF, and one that
 * straddles p counts in proportion, so that a right forecast scores p however small its counts are. This is the
 * non-randomised probability integral transform of Czado, Gneiting and Held.
 */
const shareBelow = (p: number): string =>
  `(upTo > under ? CLIP((${p} - under) / (upTo - under), 0, 1) : upTo <= ${p} ? 1 : 0)`;

const stretchOf = (actual: string, moments: string) => ({
  under: expr(`NBINOM_CDF(ROUND(${actual}) - 1, ${moments})`),
  upTo: expr(`NBINOM_CDF(ROUND(${actual}), ${moments})`),
});

/** The measures of the backtest's periods. A band runs between quantiles that are equally far from the ends of the list. */
function periodMeasures(quantiles: readonly number[]): Measure[] {
  const column = (p: number): string => `\`${quantileName(p)}\``;
  const bands = quantiles.slice(0, quantiles.length >> 1).flatMap((low, i) => {
    const high = quantiles[quantiles.length - 1 - i];
    const band = { of: `${quantileName(low)} to ${quantileName(high)}`, target: Number((high - low).toPrecision(12)) };
    return [
      { ...band, measure: 'coverage', formula: `${shareBelow(high)} - ${shareBelow(low)}` },
      { ...band, measure: 'inside', formula: `actual >= ${column(low)} && actual <= ${column(high)} ? 1 : 0` },
    ];
  });
  const losses = quantiles.map((p) => ({
    measure: 'pinball',
    of: quantileName(p),
    target: null,
    formula: `PINBALL(actual, ${column(p)}, ${p})`,
  }));
  return [...bands, ...losses, { measure: 'crps', of: 'distribution', target: null, formula: 'crps' }];
}

async function scored(rows: DataFrame, count: number, measures: readonly Measure[], run: ActionOptions) {
  const means = Object.fromEntries(measures.map(({ formula }, i) => [`mean${i}`, avg(expr(formula))]));
  const [values] = (await rows.agg(means).collect(run)).toRows() as Record<string, number | null>[];
  return measures.map((measure, i) => ({ ...measure, value: values[`mean${i}`], count }));
}

/** The rows of a backtest, and the demand over each lead time in it with the stock that was advised. */
export interface Backtest {
  readonly periods: Table;
  readonly leads: Table;
  /** Ascending. */
  readonly quantiles: readonly number[];
  readonly serviceLevel: number;
}

/** A row for each measure, over all items. */
export async function scoresOf(
  { periods, leads, quantiles, serviceLevel }: Backtest,
  run: ActionOptions,
): Promise<Table> {
  const service = { measure: 'service', of: 'stock', target: serviceLevel, formula: 'leadActual <= stock ? 1 : 0' };
  const stretched = DataFrame.from(periods).withColumns(stretchOf('actual', 'mean, variance'));
  const rows = [
    ...(await scored(stretched, periods.numRows, periodMeasures(quantiles), run)),
    ...(await scored(DataFrame.from(leads), leads.numRows, [service], run)),
  ];
  const numbers = (name: 'target' | 'value' | 'count') => Float64Array.from(rows, (row) => row[name] ?? Number.NaN);
  return Table.from({
    measure: rows.map(({ measure }) => measure),
    of: rows.map(({ of }) => of),
    target: numbers('target'),
    value: numbers('value'),
    count: numbers('count'),
  });
}
