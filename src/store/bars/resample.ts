import type { Bars, DataType } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { parseTimes } from '../../data/time/parse-column.js';
import { QuantframeError } from '../../errors/error.js';
import { resolveName } from '../../expr/names.js';
import { buildPanel } from '../../ops/build-panel.js';
import { TimeSlicer } from '../../runtime/runner.js';
import { withAbsentKeys } from '../absent-keys.js';
import type { Binding } from '../binding.js';
import type { Collectable } from '../frame-options.js';
import { type Generation, treesOf } from '../generation.js';
import { isHidden, type Layout, rowsFrom } from '../rows/rows.js';
import { type ColumnTypes, type Restored, tableFrom } from '../source.js';
import { BarColumns } from './bar-columns.js';
import { BarGrid } from './bar-grid.js';
import { FollowingBars } from './following-bars.js';
import type { ResampleOptions } from './resample-options.js';
import { TickBars } from './tick-bars.js';

function partsOf(binding: Binding, source: Layout, { columns, every, zone, offset }: ResampleOptions) {
  const bars: Bars = { every, ...(zone && { zone }), ...(offset && { offset }) };
  const grid = new BarGrid(source.time.type, bars);
  return [new BarColumns(treesOf(columns), source, binding.functions), grid, binding.options.keep] as const;
}

/** Refuses saved bars that other options made. */
function checkRestored({ restored }: Restored, stored: Layout): void {
  const identity = ({ id, time, fields }: Layout): string => JSON.stringify([id, time, fields]);
  if (identity(restored.layout) === identity(stored)) return;
  throw new QuantframeError('BAD_OPTION', 'The saved bars have other columns, or another length, zone or offset.');
}

/** Refuses bars that would start in the middle of those that they are made from. Clocks differ by season, so it tries each month. */
function checkAligned(leader: string, type: DataType, grid: BarGrid): void {
  const shorter = new BarGrid(type, type.bars as Bars);
  const starts = Array.from({ length: 12 }, (_, month) => grid.startOf(grid.stored(Date.UTC(2024, month, 15))));
  if (starts.every((start) => shorter.startOf(start) === start)) return;
  const remedy = `Give them a zone and an offset that line up with those of ${leader}.`;
  throw new QuantframeError('BAD_OPTION', `These bars would start in the middle of a bar of ${leader}. ${remedy}`);
}

/** The table, with its times parsed if they are text, and its columns as a frame would store them. */
function ticksIn(source: Table, options: Binding['options']): { table: Table; layout: Layout } {
  const given = withAbsentKeys(source, [options.id]);
  const [id, time] = [options.id, options.time].map((key) => resolveName(key, given.columnNames));
  const columns = new Map(given.columns);
  if (given.column(time).type.kind === 'string') columns.set(time, parseTimes(time, given.column(time)));
  const table = new Table(columns);
  return { table, layout: rowsFrom(buildPanel(table.slice(0, 0), { id, time })).layout };
}

/** Starts a frame of bars from ticks, or from saved bars. */
export async function startFromTicks(
  binding: Binding,
  source: Collectable | ColumnTypes,
  options: ResampleOptions,
): Promise<void> {
  const { restore } = options;
  if (restore) {
    if (!restore.ticks) throw new QuantframeError('BAD_OPTION', 'The saved rows were not made from ticks.');
    const saved = new TickBars(...partsOf(binding, restore.ticks, options));
    checkRestored(restore, saved.stored);
    binding.ticks = saved;
    return binding.start(restore);
  }
  const { table, layout } = ticksIn(await tableFrom(source, options.transform), binding.options);
  const bars = new TickBars(...partsOf(binding, layout, options));
  binding.ticks = bars;
  return binding.start({ restored: await new TimeSlicer().run(bars.rowsOf(table)), epoch: 0, offsets: {} });
}

/** Starts a frame of bars that follows another. It is published before the first pause, so it misses no change. */
export function startFollowing(binding: Binding, leader: Binding, options: ResampleOptions): Promise<void> {
  const source = leader.timeline.generationOf(leader.name) as Generation;
  const { layout } = source.rows;
  const shown = { ...layout, fields: layout.fields.filter((field) => !isHidden(field)) };
  const bars = new FollowingBars(...partsOf(binding, shown, options), leader.options.keep);
  const { restore } = options;
  if (leader.ticks || leader.leader) checkAligned(leader.name, layout.time.type, bars.grid);
  if (restore) checkRestored(restore, bars.stored);
  const { rows } = bars.after(restore?.restored ?? rowsFrom({ ...bars.stored, idPartitions: [] }), source);
  binding.follow(leader, bars);
  return binding.start({
    restored: rows,
    epoch: restore ? restore.epoch + 1 : 0,
    offsets: {},
    advanced: source.advanced,
  });
}
