import type { Engine } from 'quantframe';
import { valueAndDecile } from './query';

/** What can be saved. */
export interface Download {
  readonly rows: 'latest' | 'history';
  readonly format: 'csv' | 'parquet' | 'arrow';
}

/** A formula's value and decile as a file. */
export async function resultFile(engine: Engine, formula: string, { rows, format }: Download): Promise<File> {
  const { csvChunks, toArrowIpc, toParquet } = await import('quantframe/io');
  const table = await engine[rows](valueAndDecile(formula));
  const writers = {
    csv: () => Array.from(csvChunks(table), (text) => new Blob([text])),
    parquet: async () => [await toParquet(table)],
    arrow: () => [toArrowIpc(table, { format: 'file' })],
  };
  return new File(await writers[format](), `quantframe-${rows}.${format}`);
}
