import { Column } from '../../data/column.js';
import { FLOAT } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { Table } from '../../data/table.js';
import { take, takeFloats } from '../../data/take.js';
import type { ItemForecasts } from '../../ops/forecast/forecast-items.js';
import type { Outlooks } from '../../ops/forecast/outlook.js';
import type { Panel } from '../../runtime/panel/panel.js';

/** The means and variances of a forecast as tables, to which formulas add the rest. */
export interface MomentTables {
  /** id, time, mean and variance, for the future periods. */
  readonly future: Table;
  /** The same with actual, for the periods of the backtests. */
  readonly tested: Table;
  /** id, model, dispersion, leadMean, leadVariance and note, for each item. */
  readonly items: Table;
  /** leadMean, leadVariance and leadActual, for each backtest of each item. */
  readonly testedLeads: Table;
}

/** The positions below `count` that pass a test. */
function positions(count: number, isKept: (position: number) => boolean): Int32Array {
  const kept = new Int32Array(count);
  let length = 0;
  for (let position = 0; position < count; position++) if (isKept(position)) kept[length++] = position;
  return kept.subarray(0, length);
}

/** Arranges the outlooks. */
export function momentTables(panel: Panel, found: ItemForecasts): MomentTables {
  const {
    request: { periods, backtests },
    horizon,
    origin,
    notes,
  } = found;
  const origins = backtests + 1;
  const ids = flatten(
    new Column(
      panel.id.type,
      panel.idPartitions.map(({ ids }) => ids),
    ),
  );
  const joined = (name: keyof Outlooks) =>
    flatten(
      new Column(
        FLOAT,
        found.outlooks.map((part) => ({ values: part[name] })),
      ),
    ).values as Float64Array;
  const all = Object.fromEntries(
    Object.keys(found.outlooks[0]).map((name) => [name, joined(name as keyof Outlooks)]),
  ) as Outlooks;
  const picked = (rows: Int32Array, ...names: (keyof Outlooks)[]) =>
    names.map((name) => [name, new Column(FLOAT, [{ values: takeFloats(all[name], rows) }])] as const);

  // An item's forecasts follow each other in time, so a row's place among them is its period.
  const span = origins * periods;
  const byPeriod = (rows: Int32Array, ...names: (keyof Outlooks)[]): Table =>
    new Table([
      [
        'id',
        new Column(panel.id.type, [
          take(
            ids,
            rows.map((row) => row / span),
            true,
          ),
        ]),
      ],
      [
        'time',
        new Column(panel.time.type, [
          take(
            found.times,
            rows.map((row) => origin - backtests * periods + (row % span)),
            true,
          ),
        ]),
      ],
      ...picked(rows, ...names),
    ]);
  const isFuture = (row: number): boolean => row % span >= backtests * periods && row % periods < horizon;
  const isTested = (row: number): boolean => !Number.isNaN(all.actual[row] + all.mean[row]);
  const present = positions(all.model.length, (index) => index % origins === backtests);
  const modelAt = (index: number) =>
    Number.isNaN(all.dispersion[index]) ? null : (found.models[all.model[index]] ?? 'given');
  const distributionAt = (index: number) =>
    all.dispersion[index] > 1 ? 'negative binomial' : all.dispersion[index] === 1 ? 'Poisson' : null;
  const leads = positions(all.model.length, (index) => !Number.isNaN(all.leadActual[index] + all.leadMean[index]));
  return {
    future: byPeriod(positions(all.mean.length, isFuture), 'mean', 'variance'),
    tested: byPeriod(positions(all.mean.length, isTested), 'actual', 'mean', 'variance'),
    items: new Table([
      ['id', new Column(panel.id.type, [ids])],
      ['model', textColumn(Array.from(present, modelAt))],
      ['distribution', textColumn(Array.from(present, distributionAt))],
      ['note', textColumn(notes)],
      ...picked(present, 'dispersion', 'leadMean', 'leadVariance'),
    ]),
    testedLeads: new Table(picked(leads, 'leadMean', 'leadVariance', 'leadActual')),
  };
}

/** A column of text, even if every cell is missing. */
function textColumn(cells: readonly (string | null)[]): Column {
  return Table.from({ cells: ['', ...cells] })
    .column('cells')
    .slice(1);
}
