import { QuantframeError } from '../../errors/error.js';
import type { CsvOptions } from '../csv/options.js';
import { textOf } from '../csv/utf8.js';
import { lineError } from '../input/messages.js';
import { type ByteSource, labelOf } from '../input/source.js';
import { linesOf } from './as-csv.js';
import { chooseTable } from './choose-table.js';

/** A document is parsed whole, into objects that take several times its size. */
const MOST_CHARACTERS = 1 << 27;
/** Rows with keys of their own would make a table that grows with the square of their number. */
const MOST_KEYS = 1000;

type Fields = Readonly<Record<string, unknown>>;

const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isRows = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > 0 && typeof value[0] === 'object' && value[0] !== null;

/** Integers too long for a double become text, which keeps their digits. */
function parseExactly(text: string): unknown {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  let isInString = false;
  const keep = (token: string): string => {
    if (token === '"') isInString = !isInString;
    return !isInString && /^-?\d{16,}$/.test(token) ? `"${token}"` : token;
  };
  return JSON.parse(text.replace(/\\.|"|-?\d[\d.eE+-]*/gs, keep));
}

async function wholeText(source: ByteSource, { encoding, signal }: CsvOptions): Promise<string> {
  let text = '';
  for await (const piece of textOf(source, encoding)) {
    signal?.throwIfAborted();
    text += piece;
    if (text.length <= MOST_CHARACTERS) continue;
    throw new QuantframeError(
      'TOO_LARGE',
      `${labelOf(source)} is JSON of more than ${MOST_CHARACTERS} characters. Split it, or use CSV or Parquet.`,
    );
  }
  return text.replace(/^\ufeff/, '');
}

/** The document, or a list of the values on its lines. */
function parse(source: ByteSource, text: string): unknown {
  const isLines =
    /^\s*(\{.*\}|\[.*\])[ \t\r]*\n\s*[{[]/.test(text) || /\.(jsonl|ndjson)(\.gz)?$/i.test(source.name ?? '');
  const parsed = (json: string, line?: number): unknown => {
    try {
      return parseExactly(json);
    } catch (error) {
      const problem = `is not valid JSON (${(error as Error).message.slice(0, 200).replace(/\s+/g, ' ')}).`;
      throw line
        ? lineError('BAD_JSON', source, line, `this ${problem}`)
        : new QuantframeError('BAD_JSON', `${labelOf(source)} ${problem}`);
    }
  };
  return isLines
    ? text.split('\n').flatMap((line, i) => (line.trim() === '' ? [] : [parsed(line, i + 1)]))
    : parsed(text);
}

/** The rows of a document that is a list, has one under a key, has a list for each column, or is one row. */
function rowsIn(source: ByteSource, document: unknown, table: string | undefined): unknown[] {
  if (Array.isArray(document)) return document;
  const entries = Object.entries(isObject(document) ? document : {});
  const lists = new Map(entries.filter((entry): entry is [string, unknown[]] => isRows(entry[1])));
  if (lists.size > 0) return chooseTable(source, lists, 'lists of rows', table);
  const [[, first] = []] = entries;
  if (Array.isArray(first) && entries.every(([, cells]) => Array.isArray(cells) && cells.length === first.length)) {
    return first.map((_, row) => Object.fromEntries(entries.map(([name, cells]) => [name, (cells as unknown[])[row]])));
  }
  if (entries.length > 0 && entries.every(([, value]) => typeof value !== 'object' || value === null))
    return [document];
  throw new QuantframeError(
    'BAD_JSON',
    `${labelOf(source)} is JSON, but has no list of rows at its top or directly under it.`,
  );
}

/** JSON rows or JSON lines as CSV, with the options that say how that is written. */
export async function jsonAsCsv(source: ByteSource, options: CsvOptions): Promise<[ByteSource, CsvOptions]> {
  const rows = rowsIn(source, parse(source, await wholeText(source, options)), options.table);
  const { name } = source;
  const written: CsvOptions = {
    delimiter: ',',
    decimal: options.decimal ?? '.',
    encoding: undefined,
    lines: undefined,
  };
  if (rows.length === 0) throw new QuantframeError('BAD_JSON', `${labelOf(source)} has no rows.`);
  if (rows.every(Array.isArray))
    return [{ name, chunks: () => linesOf(rows.length, (row) => rows[row]), firstRowLine: 1 }, written];
  const keys = new Set<string>();
  for (const [i, row] of rows.entries()) {
    if (!isObject(row))
      throw lineError('BAD_JSON', { name, firstRowLine: 1 }, i + 1, 'this is not an object, as a row must be.');
    for (const key in row) keys.add(key);
    if (keys.size > Math.max(MOST_KEYS, Object.keys(rows[0] as Fields).length)) {
      throw new QuantframeError(
        'BAD_JSON',
        `The rows of ${labelOf(source)} have more than ${MOST_KEYS} different keys.`,
      );
    }
  }
  const names = [...keys];
  const valuesOf = (row: Fields): unknown[] => names.map((key) => (Object.hasOwn(row, key) ? row[key] : null));
  const chunks = () => linesOf(rows.length + 1, (row) => (row === 0 ? names : valuesOf(rows[row - 1] as Fields)));
  return [
    { name, chunks, firstRowLine: 2 },
    { ...written, skip: 0 },
  ];
}
