import type { QuantframeError } from '../../errors/error.js';
import { lineError, option } from '../input/messages.js';
import type { ByteSource } from '../input/source.js';
import { type CsvOptions, lineRange } from './options.js';
import type { Fault } from './scan/data-rows.js';
import { encodingError } from './utf8.js';

/** The error for a fault in a text that begins on line `firstLine`. */
export function faultError(source: ByteSource, fault: Fault, firstLine: number, options: CsvOptions): QuantframeError {
  if (fault.kind === 'encoding') return encodingError(source, options.encoding);
  const line = firstLine + fault.linesBefore;
  if (fault.kind === 'row') return lineError('BAD_CSV', source, line, fault.problem);
  const { first, last } = lineRange(options);
  const [above, below] = [`${first}-${line - 1}`, `${line}-${last === Infinity ? '' : last}`].map((range) =>
    option('lines', range),
  );
  return lineError(
    'SEVERAL_TABLES',
    source,
    line,
    `a second table begins here. Read the first with ${above}, or this one with ${below}.`,
  );
}
