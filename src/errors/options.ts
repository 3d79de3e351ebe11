import { QuantframeError } from './error.js';
import { suggest } from './suggest.js';

/** Refuses a misspelt option, which would otherwise be ignored and change the answer unseen. */
export function checkOptions(owner: string, options: object, known: readonly string[]): void {
  // An array, a Date, a Map, a promise or a bare AbortSignal has no keys to refuse.
  if (!['[object Object]', '[object Module]'].includes(Object.prototype.toString.call(options))) {
    throw new QuantframeError('BAD_OPTION', `The options of ${owner} must be an object: { ${known.join(', ')} }.`);
  }
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    throw new QuantframeError('BAD_OPTION', `${owner} has no option ${key}. ${suggest(key, known)}`);
  }
}
