import type { Table } from '../../data/table.js';
import { FILES } from '../../io/input/file-names.js';
import { csvPieces } from '../../io/write/csv.js';
import { jsonChunks } from '../../io/write/json.js';
import type { Pieces } from './destination.js';

/** The formats of output. */
export const FORMATS = ['table', 'csv', 'json', 'arrow', 'parquet'] as const;

/** One of them. */
export type OutputFormat = (typeof FORMATS)[number];

const EXTENSIONS: readonly [RegExp, OutputFormat][] = [
  [/\.csv$/i, 'csv'],
  [/\.json$/i, 'json'],
  [FILES.arrow, 'arrow'],
  [FILES.parquet, 'parquet'],
  [/\.txt$/i, 'table'],
];

/** The format that a file's name asks for, if any. */
export function formatOfPath(path: string): OutputFormat | undefined {
  return EXTENSIONS.find(([extension]) => extension.test(path))?.[1];
}

/** A table in a format that programs read. The libraries of the binary formats are loaded only for those. */
export async function encode(
  table: Table,
  format: Exclude<OutputFormat, 'table'>,
  { path, threads }: { path?: string; threads?: number } = {},
): Promise<Pieces> {
  if (format === 'csv') return csvPieces(table, threads);
  if (format === 'parquet') return (await import('../../io/parquet/write.js')).parquetPieces(table, { threads });
  if (format === 'arrow') {
    const { toArrowStream } = await import('../../io/arrow/write.js');
    return toArrowStream(table, { format: path === undefined || /\.arrows$/i.test(path) ? 'stream' : 'file' });
  }
  return (function* () {
    yield* jsonChunks(table);
    yield '\n';
  })();
}
