import { BBANDS, col, DataFrame, DECILE, Engine, MACD, RSI } from 'quantframe';
import { bbands, macd, rsi } from 'quantframe/arrays';
import { mainJob } from './job.js';

export async function typed(): Promise<[number | null, Float64Array]> {
  const engine = new Engine();
  await engine.frames.bind('prices', DataFrame.from({ id: ['a'], t: [1], Price: [2] }), { id: 'id', time: 't' });
  const rows = (await engine.latest({ decile: DECILE(RSI(col('Price'), 14)) })).toRows();
  // @ts-expect-error: a row has only the columns that the query names.
  rows[0]?.rsi;
  return [rows[0]?.decile ?? null, rsi([1, 2, 3], 2)];
}

export async function cells(engine: Engine): Promise<boolean | null | undefined> {
  const [row] = (await engine.latest({ up: col('Price').gt(1), text: 'Sector' })).toRows();
  row?.text?.toUpperCase();
  const [screened] = (await engine.latest({ rsi: 'RSI(Price, [7, 14])' }, { sort: 'rsi_7', limit: 1 })).toRows();
  screened?.rsi_7?.toFixed(1);
  // @ts-expect-error: an expression that is built in code keeps its type.
  row?.up?.toFixed(1);
  return row?.up;
}

export function outputs(): [Float64Array, Float64Array, number, string] {
  const line = MACD('Price', 12, 26, { ids: ['a'] }).macdhist.add(BBANDS('Price', 20, 2, 2, 'ema').lowerband);
  return [bbands([1, 2], 2).lowerband, macd([1, 2]), bbands.stream(2).push(1).upperband, String(line)];
}

export function mistakes(): void {
  // @ts-expect-error: Bollinger bands have no such output.
  BBANDS('Price').signal;
  // @ts-expect-error: a length is a number.
  rsi([1, 2, 3], '2');
  // @ts-expect-error: start is one of two words.
  RSI(col('Price'), 14, 'median');
}

typed()
  .then(() => mainJob({ DataFrame, Engine }))
  .then(console.log);
