import { addWindowFunction, type ColumnTable, desc, rolling, table } from 'arquero';
import type { Columns, Contender, Job } from './jobs';

/** Arquero has no RSI, but takes window functions with state, which is its fastest way to a recurrence. */
const RSI = {
  param: [1, 1] as [number, number],
  create(n: number) {
    let [gain, loss] = [0, 0];
    return {
      init: () => ([gain, loss] = [0, 0]),
      value(window: { index: number; value(index: number, field: unknown): number }, field: unknown) {
        const { index } = window;
        if (index === 0) return Number.NaN;
        const move = window.value(index, field) - window.value(index - 1, field);
        const weight = 1 / Math.min(index, n);
        gain += weight * (Math.max(move, 0) - gain);
        loss += weight * (Math.max(-move, 0) - loss);
        return index < n ? Number.NaN : (100 * gain) / (gain + loss);
      },
    };
  },
};

/** Arquero, with its groups made beforehand. Rows are in order of date already, so series need no sort. */
export function arquero(columns: Columns): Contender {
  addWindowFunction('rsi', RSI as never, { override: true });
  const byId = table(columns).groupby('id');
  const byDate = byId.groupby('date');
  const deciles = (x: ColumnTable): ColumnTable =>
    byDate
      .assign({ x: x.array('x') })
      .orderby(desc('x'))
      .derive({ value: 'op.is_finite(d.x) ? op.ntile(10) : NaN' });
  const runs: Record<Job, () => ColumnTable> = {
    'Deciles of RSI': () => deciles(byId.derive({ x: 'op.rsi(d.Price, 14)' })),
    'Deciles of a 20-day return': () => deciles(byId.derive({ x: '100 * (d.Price / op.lag(d.Price, 20, NaN) - 1)' })),
    'Deciles of price': () => byDate.orderby(desc('Price')).derive({ value: 'op.ntile(10)' }),
    'A 20-day average': () =>
      byId.derive({ value: rolling('op.row_number() < 20 ? NaN : op.mean(d.Price)', [-19, 0]) }),
  };
  return {
    attempt: (job) => ({ run: runs[job], values: async () => runs[job]().unorder().array('value') as number[] }),
  };
}
