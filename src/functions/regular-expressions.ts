import { mapDistinct, type Stored } from '../data/cells/map-distinct.js';
import { BOOLEAN, STRING } from '../data/data-type.js';
import { Regex } from '../data/regex.js';
import type { Work } from '../data/work.js';
import type { ColumnMap, TypedCall } from '../expr/column-bodies.js';
import type { Declaration } from '../expr/declaration.js';
import { whole } from './parameters.js';
import { category, string, TEXT } from './text.js';

const MAX_REPLACEMENT = 10_000;

/** The result and body of a function of a text and a pattern. `make` gives the function for a call. */
function matching(
  result: 'boolean' | 'string',
  make: (regex: Regex, call: TypedCall) => (text: string) => Work<Stored>,
): Pick<Declaration, 'result' | 'body'> {
  const type = result === 'boolean' ? BOOLEAN : STRING;
  const prepare = (call: TypedCall): ColumnMap => {
    // A pattern caches megabytes of states as it searches, and plans are kept. So each run compiles its own.
    const compile = () => make(new Regex(call.constants.pattern), call);
    compile();
    return { type, run: (columns) => mapDistinct(columns, type, compile()) };
  };
  return { result, body: { kind: 'map', prepare } };
}

function checkGroup(group: number, { groups }: Regex, { refuse }: TypedCall): number {
  return group <= groups
    ? group
    : refuse(`asks for group ${group}, but its pattern has ${groups}. Group 0 is the whole match.`);
}

/** A replacement as Java reads it: `$` takes as many digits as name a group, and a backslash escapes what follows. */
function partsOf(replacement: string, regex: Regex, call: TypedCall): (string | number)[] {
  if (replacement.length > MAX_REPLACEMENT) call.refuse('takes a replacement of at most 10,000 characters.');
  return [...replacement.matchAll(/\$(\d+)|\\(.)|([^$\\]+)|./gs)].flatMap(([token, digits, escaped, plain]) => {
    if (digits === undefined)
      return escaped ?? plain ?? call.refuse(`has a lone ${token} in its replacement. Put a backslash before it.`);
    let length = 1;
    while (length < digits.length && Number(digits.slice(0, length + 1)) <= regex.groups) length++;
    return [checkGroup(Number(digits.slice(0, length)), regex, call), digits.slice(length)];
  });
}

export const REGULAR_EXPRESSIONS: readonly Declaration[] = [
  {
    name: 'rlike',
    category,
    description: "Whether a regular expression, in RE2's syntax, matches anywhere in the text.",
    example: "rlike(Sector, '^[BT].+s$')",
    parameters: [TEXT, string('pattern')],
    ...matching('boolean', (regex) => (text) => regex.test(text)),
  },
  {
    name: 'regexpExtract',
    category,
    description: "A group of a regular expression's first match, or the empty text. Group 0 is the whole match.",
    example: "regexpExtract(Sector, '([aeiou])(.)', 2)",
    parameters: [TEXT, string('pattern'), { ...whole('group', 0), default: 1 }],
    ...matching('string', (regex, call) => {
      const group = checkGroup(call.constants.group, regex, call);
      return (text) => regex.extract(text, group);
    }),
  },
  {
    name: 'regexpReplace',
    category,
    description:
      'The text with every match of a regular expression replaced. $1 in the replacement is the first group.',
    example: "regexpReplace(Sector, '([aeiou])', '-$1')",
    parameters: [TEXT, string('pattern'), string('replacement')],
    ...matching('string', (regex, call) => {
      const parts = partsOf(call.constants.replacement, regex, call);
      return (text) => regex.replace(text, parts);
    }),
  },
];
