import type { Stored } from '../../../data/cells/map-distinct.js';
import { mapDistinct } from '../../../data/cells/map-distinct.js';
import { BOOLEAN, type DataType, INTEGER, STRING } from '../../../data/data-type.js';
import { compareText } from '../../../data/dictionary.js';
import type { CallNode } from '../../../expr/syntax.js';
import type { Bound } from '../../../ops/bound.js';
import { derive } from '../../../ops/bound.js';
import type { Binder } from './binder.js';
import type { Call, Native } from './call.js';
import { COMPARISONS, constantOf } from './call.js';
import { converted } from './constants.js';

function mapped(type: DataType, inputs: readonly Bound[], map: (...texts: string[]) => Stored): Bound {
  return derive(type, inputs, (columns) => mapDistinct(columns, type, map));
}

/** A function of one column of text. `prepare` reads the constant arguments. */
function ofText(type: DataType, prepare: (call: Call) => (text: string) => Stored): Native {
  return (call) => mapped(type, [call.input(0, 'text')], prepare(call));
}

function tested(method: 'includes' | 'startsWith' | 'endsWith'): Native {
  return ofText(BOOLEAN, (call) => {
    const part = call.text(1);
    return (text) => text[method](part);
  });
}

/**
 * SQL's LIKE. Each part between two `%` is found where it first occurs and never tried again, so that no pattern takes
 * exponential time, as one RegExp for the whole can.
 */
function matcher(pattern: string): (text: string) => boolean {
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

/**
 * A comparison of text with a constant, if the call is one. A formula would sort all the distinct texts, and this
 * looks at each once.
 */
export function bindTextComparison(node: CallNode, binder: Binder): Bound | undefined {
  const { name, args } = node;
  const side = COMPARISONS.includes(name) ? args.findIndex((arg) => typeof constantOf(arg) === 'string') : -1;
  const input = side < 0 ? undefined : binder.nested(node, () => binder.withoutFormula(args[1 - side]));
  if (input?.type.kind !== 'string') return undefined;
  const [other, equal] = [constantOf(args[side]) as string, name !== '!=' && name.endsWith('=')];
  const sign = (name[0] === '<') === (side === 0) ? 1 : -1;
  const isOrdering = name !== '==' && name !== '!=';
  const test = (text: string): boolean =>
    text === other ? equal : isOrdering ? sign * compareText(text, other) > 0 : !equal;
  return mapped(BOOLEAN, [input], test);
}

/** Functions of text. They count in code points, and run once for each distinct value. */
export const TEXT_FUNCTIONS: Readonly<Record<string, Native>> = {
  contains: tested('includes'),
  startsWith: tested('startsWith'),
  endsWith: tested('endsWith'),
  like: ofText(BOOLEAN, (call) => matcher(call.text(1))),
  upper: ofText(STRING, () => (text) => text.toUpperCase()),
  lower: ofText(STRING, () => (text) => text.toLowerCase()),
  trim: ofText(STRING, () => (text) => text.trim()),
  length: ofText(INTEGER, () => (text) => charsOf(text).length),
  substring: ofText(STRING, (call) => {
    const [position, length] = [call.whole(1), call.constant(2) === undefined ? Infinity : call.whole(2, 0)];
    return (text) => {
      const chars = charsOf(text);
      const start = position < 0 ? chars.length + position : Math.max(position - 1, 0);
      const part = chars.slice(Math.max(start, 0), Math.max(start + length, 0));
      return typeof part === 'string' ? part : part.join('');
    };
  }),
  replace: ofText(STRING, (call) => {
    const [part, replacement] = [call.text(1), call.text(2)];
    const literal = replacement.replaceAll('$', '$$$$');
    return (text) => (part === '' ? text : text.replaceAll(part, literal));
  }),
  concat(call) {
    const texts = [call.input(0), ...call.inputsFrom(1)].map((input) => converted(input, STRING, 'concat'));
    return mapped(STRING, texts, (...parts) => parts.reduce((a, b) => a + b));
  },
};
