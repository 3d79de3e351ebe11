import { Column } from '../../data/column.js';
import type { QuantframeError } from '../../errors/error.js';
import { lineError, option, quoted } from '../input/messages.js';
import { isTimeName } from '../input/names.js';
import type { ByteSource } from '../input/source.js';
import type { Attempt, Cell, ColumnReader } from './column-reader.js';

const MEANINGS: Record<string, string> = {
  '.': 'a decimal point',
  ',': 'a decimal comma',
  dmy: 'the day first',
  mdy: 'the month first',
  ymd: 'the year first',
};

/** A finished column. */
export type NamedColumn = [name: string, column: Column];

const fitting = ({ attempts }: ColumnReader): Attempt[] => attempts.filter(({ misfit }) => !misfit);

/** The style that most columns prove. One program wrote the file, so it holds for the other columns too. */
function provenStyle(readers: readonly ColumnReader[], usual: string): string | undefined {
  const votes = new Map<string, number>();
  for (const fits of readers.map(fitting)) {
    if (fits.length === 1)
      votes.set(fits[0].style, (votes.get(fits[0].style) ?? (fits[0].style === usual ? 0.5 : 0)) + 1);
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Where nothing is proven, two spellings still have one meaning in practice. */
function customaryStyle({ format, telling, attempts }: ColumnReader, delimiter: string): string | undefined {
  if (!telling?.text.includes('.')) return undefined;
  if (format?.option === 'decimal') return delimiter.startsWith(',') ? '.' : undefined;
  return attempts.length === 2 && /^\s*\d+\.\d+\./.test(telling.text) ? 'dmy' : undefined;
}

function ambiguity(source: ByteSource, reader: ColumnReader, { line, text }: Cell): QuantframeError {
  const choices = fitting(reader).map(
    ({ style }) => `${option(reader.format?.option ?? '', style)} for ${MEANINGS[style]}`,
  );
  const problem = `${quoted(text)} can be read in two ways, and nothing else in column ${reader.name} settles it.`;
  return lineError('AMBIGUOUS_CSV', source, line, `${problem} Set ${choices.join(', or ')}.`);
}

function misfit(source: ByteSource, reader: ColumnReader, proven: string | undefined): QuantframeError {
  // The style that lasted longest is the one that the column is written in.
  const failed = reader.attempts.flatMap(({ style, misfit }) => (misfit ? [{ style, ...misfit }] : []));
  const { style, line, text } =
    failed.find((cell) => cell.style === proven) ?? failed.sort((a, b) => b.line - a.line)[0];
  const format = reader.flush();
  const styled = Object.keys(MEANINGS).some(
    (other) => other.length === style.length && other !== 'ymd' && 'part' in format.read([text], other),
  );
  const problem = `${quoted(text)} in column ${reader.name} is not ${format.noun}`;
  const remedy = styled
    ? ` with ${MEANINGS[style]}, as the others are read. Correct it, or set ${option(format.option ?? '', '…')}.`
    : isTimeName(reader.name)
      ? '. Correct or remove that line.'
      : `. Correct it, or set ${option('missing', [text.trim().slice(0, 40)])} or ${option('text', [reader.name])}.`;
  return lineError('BAD_CELL', source, line, problem + remedy);
}

/** The finished columns of a file. One that has a misfit or is ambiguous throws when it is used. */
export function settle(
  source: ByteSource,
  readers: readonly ColumnReader[],
  delimiter: string,
  rows: number,
): NamedColumn[] {
  const using = (name: string): ColumnReader[] => readers.filter((reader) => reader.flush().option === name);
  const proven = {
    decimal: provenStyle(using('decimal'), delimiter === ';' ? ',' : '.'),
    dates: provenStyle(using('dates'), ''),
  };
  const finish = (reader: ColumnReader): Column => {
    const format = reader.flush();
    const fits = fitting(reader);
    const known = format.option && proven[format.option];
    const style = reader.attempts.some((attempt) => attempt.style === known)
      ? known
      : customaryStyle(reader, delimiter);
    const undecided = style === undefined && fits.length > 1 && reader.telling;
    const attempt = fits.find((fit) => style === undefined || fit.style === style);
    if (attempt && !undecided) return format.assemble(attempt.parts);
    const problem = undecided ? ambiguity(source, reader, undecided) : misfit(source, reader, known);
    return Column.unreadable(format.assemble([]).type, rows, problem);
  };
  return readers.filter(({ skimmed }) => !skimmed).map((reader) => [reader.name, finish(reader)]);
}
