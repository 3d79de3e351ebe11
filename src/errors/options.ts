import { QuantframeError } from './error.js';
import { suggest } from './suggest.js';

/** Refuses a misspelt option, which would otherwise be ignored and change the answer unseen. */
export function checkOptions(owner: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options) || options instanceof Date) {
    throw new QuantframeError('BAD_OPTION', `The options of ${owner} must be an object: { ${known.join(', ')} }.`);
  }
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    throw new QuantframeError('BAD_OPTION', `${owner} has no option ${key}. ${suggest(key, known)}`);
  }
}
