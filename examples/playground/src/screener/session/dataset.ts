import { col, DataFrame, Engine, max, min } from 'quantframe';
import type { SeriesOptions } from 'quantframe/io';
import { generateMarket, lastBars, type MarketSize, ticker } from '../../market';
import { withPrice } from './price';
import { isNumeric } from './timelines';

/** How to read files, and which of their columns is the price. */
export type ReadingOptions = SeriesOptions & { readonly price?: string };

/** How files were read. */
export interface Reading {
  readonly id: string;
  readonly time: string;
  /** The columns that Price comes from, the best first. */
  readonly price: readonly string[];
  readonly ids: readonly string[];
  /** The ids that have no price at all. */
  readonly unpriced: readonly string[];
  /** The first time and the last, in milliseconds if they are dates. */
  readonly span: readonly number[];
  readonly dated: boolean;
  /** The names of all columns, and of those that hold numbers. */
  readonly columns: readonly string[];
  readonly numbers: readonly string[];
}

/** Rows that are bound to an engine of their own. Every one has a column called Price. */
export interface Dataset {
  readonly engine: Engine;
  readonly columns: readonly string[];
  readonly reading?: Reading;
  /** Applies the next tick, and gives the milliseconds until subscribers had it. Files have no ticks. */
  readonly tick?: () => Promise<number>;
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

/** The visitor's files, as one frame. */
export async function fileDataset(files: File[], { price: wanted, ...options }: ReadingOptions): Promise<Dataset> {
  const { readSeries } = await import('quantframe/io');
  const { frame: read, id, time } = await readSeries(files, options);
  const [{ first, last }] = (await read.agg({ first: min(col(time)), last: max(col(time)) }).collect()).toRows();
  if (first === null) throw new Error('There are no rows with values under the header.');
  const isValue = (name: string): boolean => name !== id && name !== time;
  const namesOf = ({ schema }: DataFrame): string[] => schema.map(({ name }) => name);
  const numbers = read.schema.filter(({ name, type }) => isValue(name) && isNumeric(type)).map(({ name }) => name);
  const { frame, from: price, unpriced } = await withPrice(read, id, numbers, wanted);
  const engine = new Engine();
  await engine.frames.bind('files', frame, { id, time });
  const ids = (await engine.latest('Price')).column('id').toValues().map(String);
  const times = { span: [first, last].map(Number), dated: first instanceof Date };
  const reading = { id, time, price, ids, unpriced, ...times, columns: namesOf(read), numbers };
  return { engine, columns: [...new Set(['Price', ...namesOf(frame).filter(isValue)])], reading };
}
