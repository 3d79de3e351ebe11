import { QuantframeError } from 'quantframe';

/** What can stand between cells. With none, each line is one cell. */
export const SEPARATORS = { tab: '\t', semicolon: ';', comma: ',', space: ' ', none: '\t' };

/** How to read the text. Empty settings are detected. */
export interface Settings {
  readonly separator: keyof typeof SEPARATORS | '';
  readonly decimal: '.' | ',' | '';
  readonly column: string;
}

/** Text that cannot be read, or not until the visitor chooses a setting. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly setting?: keyof Settings,
  ) {
    super(message);
  }
}

/** The names under which the reader gets the text: as it is, or under a header that was added. */
export const SOURCES = { plain: 'The text', headed: 'The table' };

/** An error in the page's words. The reader's remedies are options for programs, so they make way for the controls. */
export function unreadable(error: unknown): Unreadable {
  if (error instanceof Unreadable) return error;
  if (!(error instanceof QuantframeError)) throw error;
  const problem = error.message
    .replace(/^(.+?), line (\d+)/, (_, source, line) => `Row ${line - (source === SOURCES.headed ? 1 : 0)}`)
    .replace(/(, or set|\. Set) \{.*/s, '.');
  if (error.code === 'AMBIGUOUS_CSV') return new Unreadable(`${problem} Choose the decimal mark.`, 'decimal');
  return new Unreadable(problem);
}
