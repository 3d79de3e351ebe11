import { QuantframeError } from '../../errors/error.js';
import { option } from '../input/messages.js';
import { findName } from '../input/names.js';
import { type ByteSource, labelOf } from '../input/source.js';

const MOST_NAMED = 20;

/** Of a document's tables, the only one, or else the one that the option names. `noun` is what the format calls them. */
export function chooseTable<T>(source: ByteSource, tables: ReadonlyMap<string, T>, noun: string, wanted?: string): T {
  const names = [...tables.keys()];
  const name = wanted === undefined ? (names.length === 1 ? names[0] : undefined) : findName(wanted, names);
  if (name !== undefined) return tables.get(name) as T;
  if (names.length === 0) throw new QuantframeError('BAD_INPUT', `${labelOf(source)} has no ${noun}.`);
  const lacking = wanted === undefined ? '' : ` none called ${wanted}, but`;
  const problem = `has${lacking} ${names.length} ${noun}: ${names.slice(0, MOST_NAMED).join(', ')}.`;
  throw new QuantframeError(
    'SEVERAL_TABLES',
    `${labelOf(source)} ${problem} Choose one, as with ${option('table', names[0])}.`,
  );
}
