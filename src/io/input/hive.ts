// Hive's layout of a table, which Spark, DuckDB, pyarrow and Polars write too: folders named column=value.
import { BIGINT, BOOLEAN, DATE, type DataType, FLOAT, INTEGER, STRING } from '../../data/data-type.js';
import { parseTime } from '../../data/time/parse-time.js';
import { isCodeName } from './names.js';
import type { ByteSource, PartitionValue } from './source.js';

const NULL = '__HIVE_DEFAULT_PARTITION__';
const WHOLE = /^(0|-?[1-9]\d*)$/;
const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d{1,6}0*)?(Z|[-+]\d\d(:?\d\d)?)?$/;
const MICROSECONDS: DataType = { kind: 'timestamp', unit: 'us' };

const wholeOf = (bits: number) => (text: string) =>
  WHOLE.test(text) && BigInt.asIntN(bits, BigInt(text)) === BigInt(text) ? BigInt(text) : undefined;

/** Each type with its reading of a text as a stored value. A column takes the first type that reads all of its texts. */
const READINGS: readonly [DataType, (text: string) => number | bigint | undefined][] = [
  [INTEGER, wholeOf(32)],
  [BIGINT, wholeOf(64)],
  [FLOAT, (text) => (DECIMAL.test(text) ? Number(text) : undefined)],
  [BOOLEAN, (text) => (text === 'true' || text === 'false' ? Number(text === 'true') : undefined)],
  [DATE, (text) => (/^\d{4}-\d\d-\d\d$/.test(text) ? parseTime(text, DATE) : undefined)],
  [MICROSECONDS, (text) => (ISO_TIME.test(text) ? parseTime(text, MICROSECONDS) : undefined)],
];

/** Whether a folder's name gives a column's value. */
export function isPartitionName(name: string): boolean {
  return name.indexOf('=') > 0;
}

/** A percent sign that starts no escape stands for itself. */
function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The columns of the folders directly above a file, outermost first. */
function textsOf(path = ''): Map<string, string | null> {
  const folders = path.split(/[\\/]/).slice(0, -1);
  const partitions = folders.slice(folders.findLastIndex((name) => !isPartitionName(name)) + 1);
  return new Map(
    partitions.map((folder) => {
      const text = unescaped(folder.slice(folder.indexOf('=') + 1));
      return [unescaped(folder.slice(0, folder.indexOf('='))), text === NULL ? null : text];
    }),
  );
}

/** The files, each with the values that its folders give it. A column has one type in all, and is null where absent. */
export function withPartitionValues(sources: ByteSource[]): ByteSource[] {
  const texts = sources.map(({ name }) => textsOf(name));
  const names = new Set(texts.flatMap((ofFile) => [...ofFile.keys()]));
  if (names.size === 0) return sources;
  const columns = Array.from(names, (name) => {
    const cells = texts.map((ofFile) => ofFile.get(name) ?? null);
    // Ids stay text, as they do in CSV: 0700 and 7203 are tickers.
    const reading = isCodeName(name)
      ? undefined
      : READINGS.find(([, read]) => cells.every((text) => text === null || read(text) !== undefined));
    return cells.map((text): PartitionValue => {
      const stored = reading && text !== null ? reading[1](text) : text;
      return { name, type: reading?.[0] ?? STRING, stored: stored ?? null };
    });
  });
  return sources.map((source, i) => ({ ...source, partition: columns.map((values) => values[i]) }));
}
