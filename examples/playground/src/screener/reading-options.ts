import type { ReadingOptions } from './session/dataset';

/** The options that say how files are read. The rest cannot be typed, or do not change what is read. */
export type OptionName = Exclude<keyof ReadingOptions, 'threads' | 'signal' | 'onProgress' | 'uses' | 'ticks'>;

/** What was typed in each field of the form. */
export type Typed = Readonly<Partial<Record<OptionName, string>>>;

/** Each option's field: what it shows when empty, and values to suggest. The type makes it cover all of the reader's. */
export const FIELDS: Record<OptionName, { readonly blank?: string; readonly values?: readonly string[] }> = {
  id: { values: ['false'] },
  time: {},
  price: {},
  wide: { values: ['Price', 'false'] },
  dates: { values: ['dmy', 'mdy', 'ymd'] },
  timeFormat: {},
  decimal: { values: ['.', ','] },
  delimiter: { values: [',', ';', '\\t', '|'] },
  encoding: {
    blank: 'utf-8',
    values: ['utf-16le', 'utf-16be', 'windows-1252', 'windows-1251', 'shift_jis', 'gb18030'],
  },
  skip: {},
  lines: { blank: 'all' },
  table: {},
  columns: { blank: 'a, b, c' },
  missing: { blank: 'a, b, c' },
  text: { blank: 'a, b, c' },
  numbers: { blank: 'a, b, c' },
  duplicates: { blank: 'refuse', values: ['first', 'last'] },
};

/** Lists that one message after another may add to. */
const GROWING = ['missing', 'text', 'numbers'];
const LISTS = ['columns', ...GROWING];

const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/.source;
const ITEM = new RegExp(`${QUOTED}|[^,\\s][^,]*`, 'g');

/** An option as messages print it, such as `{ missing: ['n/a'] }`. Its groups are the name and the value. */
export const PRINTED = new RegExp(`\\{ (${Object.keys(FIELDS).join('|')}): ((?:${QUOTED}|[^'"{}])+) \\}`);

function unquoted(text: string): string {
  const inner = /^(['"])(.*)\1$/.exec(text.trim())?.[2] ?? text.trim();
  return inner.replace(/\\(['"\\t])/g, (_, letter) => (letter === 't' ? '\t' : letter));
}

/** A value, less any name and braces that were copied with it from a message. */
const bare = (name: string, text: string): string =>
  text.trim().replace(new RegExp(`^\\{?\\s*${name}\\s*:\\s*(.*?)\\s*\\}?$`), '$1');

const withoutBrackets = (text: string): string => text.replace(/^\[(.*)\]$/, '$1');

/** An option's value from a bare word or list, or from what a message prints. */
function parseOption(name: string, typed: string): unknown {
  const text = bare(name, typed);
  if (name === 'skip') return Number(text);
  if (text === 'false' && (name === 'id' || name === 'wide')) return false;
  const isList = LISTS.includes(name) || (name === 'id' && text !== withoutBrackets(text));
  return isList ? (withoutBrackets(text).match(ITEM) ?? []).map(unquoted) : unquoted(text);
}

/** The options for reading files. */
export function optionsOf(typed: Typed): ReadingOptions {
  const given = Object.entries(typed).filter(([, text]) => text.trim() !== '');
  return Object.fromEntries(given.map(([name, text]) => [name, parseOption(name, text)]));
}

/** What a field holds once a value that a message prints has been taken. */
export function withRemedy(name: string, typed: string, value: string): string {
  if (!GROWING.includes(name) || typed.trim() === '') return value;
  return `[${withoutBrackets(bare(name, typed))}, ${withoutBrackets(value)}]`;
}
