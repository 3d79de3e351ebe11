import { readBigints, readBooleans } from './exact.js';
import type { CsvCells, Format, Reading } from './format.js';
import { readNumbers } from './numbers.js';
import { readText } from './text.js';
import { readTimes } from './times.js';

const TRIAL_ROWS = [0, 1, 2, 3, 4, 5, 6, 7];

/** How the cells of one kind are read. */
interface Kind {
  /** What each cell must be, for messages. */
  readonly noun: string;
  /** The option that chooses among the styles. */
  readonly option?: 'decimal' | 'dates';
  read(cells: CsvCells, style: string, format: Format): Reading;
}

/** The kinds of columns. */
export const KINDS: Readonly<Record<Format['kind'], Kind>> = {
  number: { noun: 'a number', option: 'decimal', read: readNumbers },
  time: { noun: 'a date', option: 'dates', read: readTimes },
  text: { noun: 'text', read: readText },
  boolean: { noun: 'true or false', read: readBooleans },
  bigint: { noun: 'a 64-bit integer', read: readBigints },
};

/** The cells in each style of a format. If none depends on the style, the readings share one part. */
export function readColumn(format: Format, cells: CsvCells): Reading[] {
  const { read } = KINDS[format.kind];
  let shared: Reading | undefined;
  return format.styles.map((style) => {
    if (shared) return { ...shared, style };
    // A wrong style mostly fails at once, and is slow on all the cells after that.
    const trial =
      format.styles.length > 1 && cells.count > 4 * TRIAL_ROWS.length
        ? read(cells.at(TRIAL_ROWS), style, format)
        : undefined;
    const reading = trial?.misfit ? trial : read(cells, style, format);
    if (!reading.misfit && !reading.telling) shared = reading;
    return reading;
  });
}
