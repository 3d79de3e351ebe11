import { BOOLEAN, type DataType, INTEGER, STRING } from '../../column/data-type.js';
import { mapDistinct, type Stored } from '../algorithms/cells/map-distinct.js';
import { derive } from './bound.js';
import type { Call, Native } from './call.js';
import { converted } from './constants.js';

/** A function of one column of text. `prepare` reads the constant arguments. */
function ofText(type: DataType, prepare: (call: Call) => (text: string) => Stored): Native {
  return (call) => {
    const map = prepare(call);
    return derive(type, [call.input(0, 'text')], (columns) => mapDistinct(columns, type, map));
  };
}

function tested(method: 'includes' | 'startsWith' | 'endsWith'): Native {
  return ofText(BOOLEAN, (call) => {
    const part = call.text(1);
    return (text) => text[method](part);
  });
}

/** SQL's LIKE. It goes back only to the latest `%`, so that no pattern takes exponential time as a RegExp can. */
function matcher(pattern: string): (text: string) => boolean {
  const parts = pattern.match(/\\?./gsu) ?? [];
  const letters = parts.map((part) => (part.length > 1 && part[0] === '\\' ? part.slice(1) : part));
  return (text) => {
    const chars = [...text];
    let [at, next, retryPart, retryAt] = [0, 0, -1, 0];
    while (at < chars.length) {
      if (parts[next] === '%') [retryPart, retryAt] = [++next, at];
      else if (parts[next] === '_' || letters[next] === chars[at]) [at, next] = [at + 1, next + 1];
      else if (retryPart < 0) return false;
      else [next, at] = [retryPart, ++retryAt];
    }
    return parts.slice(next).every((part) => part === '%');
  };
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
  length: ofText(INTEGER, () => (text) => [...text].length),
  substring: ofText(STRING, (call) => {
    const [position, length] = [call.whole(1), call.constant(2) === undefined ? Infinity : call.whole(2, 0)];
    return (text) => {
      const chars = [...text];
      const start = position < 0 ? chars.length + position : Math.max(position - 1, 0);
      return chars.slice(Math.max(start, 0), Math.max(start + length, 0)).join('');
    };
  }),
  replace: ofText(STRING, (call) => {
    const [part, replacement] = [call.text(1), call.text(2)];
    return (text) => (part === '' ? text : text.replaceAll(part, () => replacement));
  }),
  concat(call) {
    const inputs = [call.input(0), ...call.node.args.slice(1).map((_, i) => call.input(i + 1))];
    const texts = inputs.map((input) => converted(input, STRING, 'concat'));
    return derive(STRING, texts, (columns) => mapDistinct(columns, STRING, (...parts: string[]) => parts.join('')));
  },
};
