import { QuantframeError } from '../errors/error.js';
import { READING_OPTIONS } from './reading-flags.js';

const TEXT = String.raw`'(?:[^'\\]|\\.)*'`;
/** An option as the library's messages spell it: `{ dates: 'dmy' }`, `{ text: ['Code'] }`, `{ id: false }`. */
const OPTION = new RegExp(
  `\\{ (${READING_OPTIONS.join('|')}): (false|\\d+|${TEXT}|\\[${TEXT}(?:, ${TEXT})*\\]) \\}`,
  'g',
);

function asFlag(_: string, name: string, literal: string): string {
  const flag = name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  if (literal === 'false') return `--no-${flag}`;
  const texts = literal.match(new RegExp(TEXT, 'g'))?.map((text) => text.slice(1, -1).replace(/\\(.)/g, '$1')) ?? [
    literal,
  ];
  const isList = name === 'id' || (literal.startsWith('[') && name !== 'missing');
  const value = isList ? texts.map((text) => text.replaceAll(',', '\\,')).join(',') : texts[0];
  return `--${flag} ${/^\w[\w,.-]*$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`}`;
}

/** Text from a file could otherwise move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\ufffd');
}

/** An error as the user sees it: a message with flags in it, and no stack unless QUANTFRAME_DEBUG is set. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return `quantframe: ${printable(String(error))}\n`;
  if (process.env.QUANTFRAME_DEBUG) return `${printable(error.stack ?? error.message)}\n`;
  const expected = error instanceof QuantframeError || 'syscall' in error;
  const hint = expected ? '' : '\nThis is a fault in quantframe. Set QUANTFRAME_DEBUG=1 to see where.';
  return `quantframe: ${printable(error.message.replace(OPTION, asFlag))}${hint}\n`;
}
