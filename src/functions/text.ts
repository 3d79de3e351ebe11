// Positions and lengths count code points. Each function runs once for each distinct text, and missing gives missing.

import { cast } from '../data/cells/cast.js';
import { type MapOptions, mapDistinct, type Stored } from '../data/cells/map-distinct.js';
import type { Column } from '../data/column.js';
import { BOOLEAN, type DataType, INTEGER, STRING } from '../data/data-type.js';
import { compareText } from '../data/dictionary.js';
import { checkTextLength, MAX_TEXT } from '../data/text-size.js';
import { QuantframeError } from '../errors/error.js';
import type { Constants } from '../expr/column-bodies.js';
import type { Body, Declaration, Parameter } from '../expr/declaration.js';
import { cells, whole } from './parameters.js';

/** Where the reference lists the functions of text. */
export const category = 'Text';
/** The text that a function works on. */
export const TEXT: Parameter = { name: 'x', kind: 'text' };
const RESULTS = { string: STRING, boolean: BOOLEAN, number: INTEGER } satisfies Record<string, DataType>;

const MAX_PATTERN = 10_000;

/** A constant text. */
export const string = (name: string): Parameter => ({ name, kind: 'string' });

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
  if (pattern.length > MAX_PATTERN)
    throw new QuantframeError('TOO_LARGE', 'A pattern of like has at most 10,000 characters.');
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
      checkTextLength('replace', text.length + growth * (text.split(part).length - 1), Math.max(MAX_TEXT, text.length));
    return text.replaceAll(part, literal);
  };
}

/** The parts that are not missing, with a separator between them. */
function joined(name: string, parts: readonly (string | null)[], separator: string): string {
  let text: string | undefined;
  for (const part of parts) {
    if (part === null) continue;
    text = text === undefined ? part : text + separator + part;
    checkTextLength(name, text.length);
  }
  return text ?? '';
}

/** The body of a function that joins values of any type as text. */
function joining(name: string, options?: MapOptions): Body {
  return {
    kind: 'map',
    prepare: ({ constants: { separator = '' } }) => ({
      type: STRING,
      *run(columns) {
        const texts: Column[] = [];
        for (const column of columns) texts.push(yield* cast(column, STRING, name));
        return yield* mapDistinct(texts, STRING, (...parts: string[]) => joined(name, parts, separator), options);
      },
    }),
  };
}

function padding(name: string, side: 'start' | 'end'): Declaration {
  return {
    name,
    category,
    description: `The text made so many code points long: padded at its ${side}, or cut at its end.`,
    example: `${name}(Sector, 6, '-.')`,
    parameters: [TEXT, { name: 'length', kind: 'integer', min: 0, max: MAX_TEXT }, { ...string('pad'), default: ' ' }],
    ...ofText('string', ({ length, pad }) => {
      const padLength = charsOf(pad).length;
      return (text) => {
        const lacking = length - charsOf(text).length;
        if (lacking <= 0 || pad === '') return substring(text, 1, length);
        const filler = pad.repeat(Math.floor(lacking / padLength)) + substring(pad, 1, lacking % padLength);
        return side === 'start' ? filler + text : text + filler;
      };
    }),
  };
}

function position(text: string, part: string): number {
  const at = text.indexOf(part);
  return at < 0 ? 0 : charsOf(text.slice(0, at)).length + 1;
}

function withoutSpaces(text: string): string {
  let start = 0;
  let end = text.length;
  while (text[start] === ' ') start++;
  while (end > start && text[end - 1] === ' ') end--;
  return text.slice(start, end);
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
    description: 'The text without spaces at either end. Tabs and line breaks stay.',
    example: 'trim(Sector)',
    parameters: [TEXT],
    ...ofText('string', () => withoutSpaces),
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
    body: joining('concat'),
  },
  {
    name: 'concatWs',
    category,
    description: 'Values of any type as text, with a separator between them. Missing ones are left out.',
    example: "concatWs('/', Sector, id)",
    parameters: [string('separator'), { name: 'x', kind: 'any' }],
    variadic: true,
    result: 'string',
    body: joining('concatWs', { seesMissing: true }),
  },
  {
    name: 'splitPart',
    category,
    description:
      'The nth part between delimiters, from 1, or back from the end if n is negative. Empty if there is none.',
    example: "splitPart(Sector, 'e', 2)",
    parameters: [TEXT, string('delimiter'), whole('n')],
    ...ofText('string', ({ delimiter, n }) => {
      if (n === 0) throw new QuantframeError('BAD_ARGUMENT', 'splitPart counts parts from 1, or back from -1.');
      return (text) => (delimiter === '' ? [text] : text.split(delimiter)).at(n > 0 ? n - 1 : n) ?? '';
    }),
  },
  padding('lpad', 'start'),
  padding('rpad', 'end'),
  {
    name: 'instr',
    category,
    description: 'The position at which a part first occurs, from 1, or 0 if it does not.',
    example: "instr(Sector, 'e')",
    parameters: [TEXT, string('part')],
    ...ofText('number', (call) => (text) => position(text, call.part)),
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
