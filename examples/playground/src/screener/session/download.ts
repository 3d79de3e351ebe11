import type { Engine } from 'quantframe';
import type { Query } from './query';

/** What can be saved. */
export interface Download {
  readonly rows: 'latest' | 'history';
  readonly format: 'csv' | 'parquet' | 'arrow';
}

const LONGEST_NAME = 60;

/** A formula's results as a file. Its name and its columns' names say which formula that was. */
export async function resultFile(
  engine: Engine,
  { results, summary }: Query,
  { rows, format }: Download,
): Promise<File> {
  const { csvChunks, toArrowIpc, toParquet } = await import('quantframe/io');
  const named = Object.entries(results).map(([name, formula]) => [`${name}: ${formula}`, formula] as const);
  const table = await engine[rows](Object.fromEntries(named));
  const writers = {
    csv: () => Array.from(csvChunks(table), (text) => new Blob([text])),
    parquet: async () => [await toParquet(table)],
    arrow: () => [toArrowIpc(table, { format: 'file' })],
  };
  const words =
    summary.formula
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, LONGEST_NAME) ?? 'formula';
  return new File(await writers[format](), `${words}-${rows}.${format}`);
}
