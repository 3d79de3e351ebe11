import { QuantframeError } from '../../errors/error.js';
import { type ByteSource, labelOf } from './source.js';

const MOST_QUOTED = 80;

/** Text from a file as messages show it: short, and on one line. */
export function quoted(text: string): string {
  const trimmed = text.trim();
  return JSON.stringify(trimmed.length > MOST_QUOTED ? `${trimmed.slice(0, MOST_QUOTED)}…` : trimmed);
}

/** An option as messages spell it. The command line rewrites this form into its own flags. */
export function option(name: string, value: string | number | false | readonly string[]): string {
  const literal = (item: unknown): string =>
    typeof item === 'string' ? `'${item.replace(/['\\]/g, '\\$&')}'` : String(item);
  return `{ ${name}: ${Array.isArray(value) ? `[${value.map(literal).join(', ')}]` : literal(value)} }`;
}

/** A line as messages call it. */
export function placeOfLine({ firstRowLine }: Pick<ByteSource, 'firstRowLine'>, line: number): string {
  return firstRowLine ? `row ${line - firstRowLine + 1}` : `line ${line}`;
}

/** An error about one line of a file. */
export function lineError(
  code: string,
  file: Pick<ByteSource, 'name' | 'firstRowLine'>,
  line: number,
  problem: string,
): QuantframeError {
  return new QuantframeError(code, `${labelOf(file)}, ${placeOfLine(file, line)}: ${problem}`);
}
