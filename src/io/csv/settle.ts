import { Column } from '../../data/column.js';
import type { QuantframeError } from '../../errors/error.js';
import { lineError, option, quoted } from '../input/messages.js';
import { isTimeName } from '../input/names.js';
import type { ByteSource } from '../input/source.js';
import type { Attempt, ColumnReader } from './column-reader.js';
import { assemble } from './kinds/assemble.js';
import type { CitedCell } from './kinds/format.js';
import { KINDS } from './kinds/kinds.js';
import { suggestPattern } from './kinds/suggest-pattern.js';
import { cellsOfText } from './kinds/text.js';

const MEANINGS: Record<string, string> = {
  '.': 'a decimal point',
  ',': 'a decimal comma',
  dmy: 'the day first',
  mdy: 'the month first',
  ymd: 'the year first',
};

/** A longer cell is not offered as a spelling of a missing value. */
const MOST_REMEDY_CHARACTERS = 200;

/** A finished column. */
export type NamedColumn = [name: string, column: Column];

/** The file that columns are from. */
interface Origin {
  readonly source: ByteSource;
  readonly lineOf: (row: number) => number;
  readonly delimiter: string;
  readonly rows: number;
}

const optionOf = (reader: ColumnReader): 'decimal' | 'dates' | undefined => KINDS[reader.flush().kind].option;
const fitting = ({ attempts }: ColumnReader): Attempt[] => attempts.filter(({ misfit }) => !misfit);

/** The style that most columns prove. One program wrote the file, so it holds for the other columns too. */
function provenStyle(readers: readonly ColumnReader[], usual: string): string | undefined {
  const votes = new Map<string, number>();
  for (const fits of readers.filter(({ attempts }) => attempts.length > 1).map(fitting)) {
    if (fits.length === 1)
      votes.set(fits[0].style, (votes.get(fits[0].style) ?? (fits[0].style === usual ? 0.5 : 0)) + 1);
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Where nothing is proven, two spellings still have one meaning in practice. */
function customaryStyle(reader: ColumnReader, delimiter: string): string | undefined {
  const { telling, attempts } = reader;
  if (attempts.length < 2 || !telling?.text.includes('.')) return undefined;
  if (optionOf(reader) === 'decimal') return delimiter.startsWith(',') ? '.' : undefined;
  return attempts.length === 2 && /^\s*\d+\.\d+\./.test(telling.text) ? 'dmy' : undefined;
}

function ambiguity({ source, lineOf }: Origin, reader: ColumnReader, { row, text }: CitedCell): QuantframeError {
  const choices = fitting(reader).map(({ style }) => `${option(optionOf(reader) ?? '', style)} for ${MEANINGS[style]}`);
  const problem = `${quoted(text)} can be read in two ways, and nothing else in column ${reader.name} settles it.`;
  return lineError('AMBIGUOUS_CSV', source, lineOf(row), `${problem} Set ${choices.join(', or ')}.`);
}

/** What to do about a cell that is not of its column's kind in the column's style. */
function remedyFor(reader: ColumnReader, style: string, text: string): string {
  const format = reader.flush();
  const { kind, spelling } = format;
  const cells = cellsOfText({ codes: new Int32Array(1), strings: [text] });
  const styles = { decimal: ['.', ','], dates: ['dmy', 'mdy'], none: [] }[optionOf(reader) ?? 'none'];
  const other = styles.find((own) => !KINDS[kind].read(cells, own, format).misfit);
  if (other) {
    // The other style helps only if it is the right one for the whole column.
    const isRuledOut = reader.attempts.some((attempt) => attempt.style === other && attempt.misfit);
    return ` with ${MEANINGS[style]}, as the others are read. Correct it${isRuledOut ? '' : `, or set ${option(optionOf(reader) ?? '', other)}`}.`;
  }
  if (kind !== 'time') {
    const missing =
      text.length <= MOST_REMEDY_CHARACTERS && !/\p{Cc}/u.test(text.trim())
        ? `${option('missing', [text.trim()])} or `
        : '';
    return `. Correct it, or set ${missing}${option('text', [reader.name])}.`;
  }
  if (spelling === 'year and month' && /^\d{6}$/.test(text.trim()))
    return `. If they are weeks, set ${option('numbers', [reader.name])}.`;
  const isFirst = reader.attempts.every(({ misfit }) => misfit?.row === 0);
  const pattern = isFirst ? suggestPattern([text.trim()]) : undefined;
  if (pattern) return `. If all are written so, set ${option('timeFormat', pattern)}.`;
  return isTimeName(reader.name)
    ? '. Correct or remove that line.'
    : `. Correct it, or set ${option('text', [reader.name])}.`;
}

function misfit({ source, lineOf }: Origin, reader: ColumnReader, proven: string | undefined): QuantframeError {
  // The style that lasted longest is the one that the column is written in.
  const failed = reader.attempts.flatMap(({ style, misfit }) => (misfit ? [{ style, ...misfit }] : []));
  const { style, row, text } = failed.find((cell) => cell.style === proven) ?? failed.sort((a, b) => b.row - a.row)[0];
  const problem = `${quoted(text)} in column ${reader.name} is not ${KINDS[reader.flush().kind].noun}`;
  return lineError('BAD_CELL', source, lineOf(row), problem + remedyFor(reader, style, text));
}

/** The finished columns of a file. One that has a misfit or is ambiguous throws when it is used: the file is not clean. */
export function settle(origin: Origin, readers: readonly ColumnReader[]): { columns: NamedColumn[]; isClean: boolean } {
  const using = (name: string): ColumnReader[] => readers.filter((reader) => optionOf(reader) === name);
  const proven = {
    decimal: provenStyle(using('decimal'), origin.delimiter === ';' ? ',' : '.'),
    dates: provenStyle(using('dates'), ''),
  };
  let isClean = readers.every((reader) => fitting(reader).length > 0);
  const finish = (reader: ColumnReader): Column => {
    const { kind } = reader.flush();
    const choice = optionOf(reader);
    const fits = fitting(reader);
    const known = choice && proven[choice];
    const style = reader.attempts.some((attempt) => attempt.style === known)
      ? known
      : customaryStyle(reader, origin.delimiter);
    const undecided = style === undefined && fits.length > 1 && reader.telling;
    const attempt = fits.find((fit) => style === undefined || fit.style === style);
    if (attempt && !undecided) return assemble(kind, attempt.parts);
    isClean = false;
    const problem = undecided ? ambiguity(origin, reader, undecided) : misfit(origin, reader, known);
    return Column.unreadable(assemble(kind, []).type, origin.rows, problem);
  };
  const columns = readers.filter(({ skimmed }) => !skimmed).map((reader): NamedColumn => [reader.name, finish(reader)]);
  return { columns, isClean };
}
