// Compiled and never run: the names and types of columns must flow from frame to frame.
import { col, count, DataFrame, desc, Engine, expr, lag, max, RSI, sum, Window, when } from 'quantframe';

type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;
declare function rowsAre<Expected>(): <R>(frame: DataFrame<R>, same: Same<R, Expected>) => void;

const prices = DataFrame.from({ id: ['a'], date: [new Date()], price: new Float64Array(1), size: [1n] });
const byId = Window.partitionBy('id').orderBy(desc('date'));

const added = prices
  .withColumn('before', lag('id').over(byId))
  .withColumns({ twice: col('size').mul(2n), up: col('price').gt(0), band: when('price > 1', 'high').otherwise('low') })
  .drop('date', 'size')
  .rename({ id: 'ticker' })
  .cast({ price: 'string' });
type Text = string | null;
rowsAre<{ ticker: Text; price: Text; before: Text; twice: bigint | null; up: boolean | null; band: Text }>()(
  added,
  true,
);

const totals = prices.groupBy('id').agg(sum('price').as('total'), { newest: max('date'), rows: count() });
rowsAre<{ id: Text; total: number | null; newest: Date | null; rows: number | null }>()(totals, true);

const joined = prices
  .select('id', col('price'))
  .join(DataFrame.fromRows([{ ticker: 'a', price: true }]), { id: 'ticker' });
rowsAre<{ id: Text; price: number | null; price_right: boolean | null }>()(joined, true);
prices.select('*', { one: '1' }).orderBy('one', 'date');

// Formulas are checked when the frame is built, and a frame of unknown columns takes any name.
prices.withColumn('a', expr('RSI(price)').over(byId)).withColumn('b', RSI('price').over(byId)).orderBy('a', 'b');
export const unknown = (frame: DataFrame, name: string) =>
  frame.select('any', name).filter(col(name).gt(0)).groupBy(name).count().orderBy('count');
export const bound = () => new Engine().frames.bind('prices', prices, { id: 'id', time: 'date' });
export const widened: DataFrame = prices;

// @ts-expect-error
prices.select('prise');
// @ts-expect-error
prices.filter(col('price').add(col('sise')).gt(1));
// @ts-expect-error
prices.withColumn('before', lag('prise').over(byId));
// @ts-expect-error
prices.withColumn('before', lag('price').over(Window.orderBy('day')));
// @ts-expect-error
prices.groupBy('id').agg({ total: sum('prise') });
// @ts-expect-error
prices.rename({ prise: 'price' });
// @ts-expect-error
prices.join(totals, 'date');
// @ts-expect-error
added.orderBy(desc('date'));
