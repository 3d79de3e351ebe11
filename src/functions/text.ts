// Positions and lengths count code points. Each function runs once for each distinct text, and missing gives missing.

import { cast } from '../data/cells/cast.js';
import { mapDistinct, type Stored } from '../data/cells/map-distinct.js';
import type { Column } from '../data/column.js';
import { BOOLEAN, type DataType, INTEGER, STRING } from '../data/data-type.js';
import { compareText } from '../data/dictionary.js';
import { QuantframeError } from '../errors/error.js';
import type { Constants } from '../expr/column-bodies.js';
import type { Declaration, Parameter } from '../expr/declaration.js';
import { cells, whole } from './parameters.js';

const category = 'Text';
const TEXT: Parameter = { name: 'x', kind: 'text' };
const RESULTS = { string: STRING, boolean: BOOLEAN, number: INTEGER } satisfies Record<string, DataType>;

/** The most UTF-16 units that a function may lengthen a text to, since nested calls can double it at each level. */
const MAX_TEXT = 10_000_000;
const MAX_PATTERN = 10_000;

function checkLength(subject: string, length: number, most: number): void {
  if (length <= most) return;
  throw new QuantframeError('TOO_LARGE', `${subject} has at most ${most.toLocaleString('en-US')} characters.`);
}

const string = (name: string): Parameter => ({ name, kind: 'string' });

/** The result and body of a function of texts. `make` gives the function for a call's constants. */
function ofText(
  result: keyof typeof RESULTS,
  make: (constants: Constants) => (...texts: string[]) => Stored,
): Pick<Declaration, 'result' | 'body'> {
  const type = RESULTS[result];
  return {
    result: result === 'number' ? undefined : result,
    body: {
      kind: 'map',
      prepare({ constants }) {
        const map = make(constants);
        return { type, run: (columns) => mapDistinct(columns, type, map) };
      },
    },
  };
}

/**
 * SQL's LIKE. Each part between two `%` is found where it first occurs and never tried again, so that no pattern takes
 * exponential time, as one RegExp for the whole can.
 */
function matcher(pattern: string): (text: string) => boolean {
  checkLength('A pattern of like', pattern.length, MAX_PATTERN);
  const parts = [''];
  for (const [token, char] of pattern.matchAll(/\\?(.)/gsu)) {
    if (token === '%') parts.push('');
    else parts[parts.length - 1] += token === '_' ? '.' : `\\u{${char.codePointAt(0)?.toString(16)}}`;
  }
  parts[parts.length - 1] += '$';
  const finders = parts.map((part, i) => new RegExp(part, i === 0 ? 'ysu' : 'gsu'));
  return (text) =>
    finders.every((finder, i) => {
      finder.lastIndex = i === 0 ? 0 : finders[i - 1].lastIndex;
      return finder.test(text);
    });
}

/** A text's code points. Without a surrogate, which is rare, its own units are those. */
function charsOf(text: string): string | string[] {
  return /[\ud800-\udfff]/.test(text) ? [...text] : text;
}

function substring(text: string, position: number, count: number): string {
  const chars = charsOf(text);
  const start = position < 0 ? chars.length + position : Math.max(position - 1, 0);
  const part = chars.slice(Math.max(start, 0), Math.max(start + count, 0));
  return typeof part === 'string' ? part : part.join('');
}

function replacer(part: string, replacement: string): (text: string) => string {
  const literal = replacement.replaceAll('$', '$$$$');
  const growth = replacement.length - part.length;
  return (text) => {
    if (part === '') return text;
    if (growth > 0 && text.length * (1 + growth) > MAX_TEXT)
      checkLength(
        'A result of replace',
        text.length + growth * (text.split(part).length - 1),
        Math.max(MAX_TEXT, text.length),
      );
    return text.replaceAll(part, literal);
  };
}

function joined(...parts: string[]): string {
  return parts.reduce((text, part) => {
    checkLength('A result of concat', text.length + part.length, MAX_TEXT);
    return text + part;
  });
}

/** The form for text of a kernel that orders its operands, which the codes of text cannot do. */
function ordering(name: string, result: 'boolean' | 'string', of: (...texts: string[]) => Stored): Declaration {
  return { name, description: '', parameters: cells('a', 'b'), variadic: true, ...ofText(result, () => of) };
}

export const TEXT_FUNCTIONS: readonly Declaration[] = [
  {
    name: 'upper',
    category,
    description: 'The text in upper case.',
    example: 'upper(Sector)',
    parameters: [TEXT],
    ...ofText('string', () => (text) => text.toUpperCase()),
  },
  {
    name: 'lower',
    category,
    description: 'The text in lower case.',
    example: 'lower(Sector)',
    parameters: [TEXT],
    ...ofText('string', () => (text) => text.toLowerCase()),
  },
  {
    name: 'trim',
    category,
    description: 'The text without white space at either end.',
    example: 'trim(Sector)',
    parameters: [TEXT],
    ...ofText('string', () => (text) => text.trim()),
  },
  {
    name: 'length',
    category,
    description: 'The number of code points.',
    example: 'length(Sector)',
    parameters: [TEXT],
    ...ofText('number', () => (text) => charsOf(text).length),
  },
  {
    name: 'substring',
    category,
    description:
      'Up to count code points from a position, which counts from 1, or back from the end if it is negative.',
    example: 'substring(Sector, 2, 3)',
    parameters: [TEXT, whole('position'), { ...whole('count', 0), default: null }],
    ...ofText('string', (call) => (text) => substring(text, call.position, call.count ?? Infinity)),
  },
  {
    name: 'replace',
    category,
    description: 'The text with every occurrence of a part replaced.',
    example: "replace(Sector, 'e', 'E')",
    parameters: [TEXT, string('part'), string('replacement')],
    ...ofText('string', ({ part, replacement }) => replacer(part, replacement)),
  },
  {
    name: 'concat',
    category,
    description: 'Values of any type as text, end to end.',
    example: "concat(Sector, '/', id)",
    parameters: [{ name: 'x', kind: 'any' }],
    variadic: true,
    result: 'string',
    body: {
      kind: 'map',
      prepare: () => ({
        type: STRING,
        *run(columns) {
          const texts: Column[] = [];
          for (const column of columns) texts.push(yield* cast(column, STRING, 'concat'));
          return yield* mapDistinct(texts, STRING, joined);
        },
      }),
    },
  },
  {
    name: 'contains',
    category,
    description: 'Whether the text has this part.',
    example: "contains(Sector, 'n')",
    parameters: [TEXT, string('part')],
    ...ofText('boolean', (call) => (text) => text.includes(call.part)),
  },
  {
    name: 'startsWith',
    category,
    description: 'Whether the text begins with this.',
    example: "startsWith(Sector, 'Ban')",
    parameters: [TEXT, string('prefix')],
    ...ofText('boolean', (call) => (text) => text.startsWith(call.prefix)),
  },
  {
    name: 'endsWith',
    category,
    description: 'Whether the text ends with this.',
    example: "endsWith(Sector, 'gy')",
    parameters: [TEXT, string('suffix')],
    ...ofText('boolean', (call) => (text) => text.endsWith(call.suffix)),
  },
  {
    name: 'like',
    category,
    description: "SQL's LIKE: % stands for any text, _ for one code point, and a backslash escapes them.",
    example: "like(Sector, '_e%')",
    parameters: [TEXT, string('pattern')],
    ...ofText('boolean', ({ pattern }) => matcher(pattern)),
  },
  ordering('text <', 'boolean', (a, b) => compareText(a, b) < 0),
  ordering('text <=', 'boolean', (a, b) => compareText(a, b) <= 0),
  ordering('text LEAST', 'string', (...texts) => texts.reduce((a, b) => (compareText(a, b) <= 0 ? a : b))),
  ordering('text GREATEST', 'string', (...texts) => texts.reduce((a, b) => (compareText(a, b) >= 0 ? a : b))),
];
