import { col, DataFrame, Engine, type Field } from 'quantframe';
import type { SeriesOptions } from 'quantframe/io';
import { generateMarket, lastBars, type MarketSize, ticker } from '../../market';

/** Rows that are bound to an engine of their own. Every one has a column or a derived column called Price. */
export interface Dataset {
  readonly engine: Engine;
  readonly columns: readonly string[];
  /** The column that Price stands for, if it has another name. */
  readonly priceFrom?: string;
  /** Applies the next tick, and gives the milliseconds until subscribers had it. Files have no ticks. */
  readonly tick?: () => Promise<number>;
}

/** Names of price columns, the best first. */
const PRICES = [/^price$/i, /^adj.*close$/i, /^close/i, /close|price|last/i, /./];

function priceColumn(fields: readonly Field[]): string {
  const numbers = fields.filter(({ type }) => ['float', 'integer', 'bigint'].includes(type.kind));
  const [price] = PRICES.flatMap((pattern) => numbers.filter(({ name }) => pattern.test(name)));
  if (!price) throw new Error('There is no column of numbers besides the ids and times.');
  return price.name;
}

/** A generated market that can tick. */
export async function marketDataset(size: MarketSize): Promise<Dataset> {
  const market = generateMarket(size);
  const nextBars = ticker(lastBars(market, size));
  const engine = new Engine();
  const prices = await engine.frames.bind('prices', DataFrame.from(market), { id: 'id', time: 'date' });
  const tick = async (): Promise<number> => {
    const bars = nextBars();
    const start = performance.now();
    await prices.upsert(bars);
    return performance.now() - start;
  };
  return { engine, columns: ['Price', 'High', 'Low', 'Volume', 'Sector'], tick };
}

/** The visitor's CSV, Parquet or Arrow files, as one frame. */
export async function fileDataset(files: File[], options: SeriesOptions): Promise<Dataset> {
  const { readSeries } = await import('quantframe/io');
  const { frame, id, time } = await readSeries(files, options);
  const fields = frame.schema.filter(({ name }) => name !== id && name !== time);
  const price = priceColumn(fields);
  const priceFrom = PRICES[0].test(price) ? undefined : price;
  const engine = new Engine();
  await engine.frames.bind('files', frame, { id, time, derived: priceFrom ? { Price: col(priceFrom) } : {} });
  // A bad cell is an error only once its column is read, and every view reads this one.
  await engine.latest('Price');
  return { engine, columns: [...(priceFrom ? ['Price'] : []), ...fields.map(({ name }) => name)], priceFrom };
}
