import * as q from '../../dist/index.js';
import { OPERATIONS } from './operations.mjs';

const { DataFrame } = q;

/** Public names that have no case, because they only describe, name or print. */
const NO_WORK =
  'constructor schema columns explain toString show withFunctions as asc desc over col lit expr recurrence configure signatureOf';

/** Throws if a public method or function of the DataFrame has no case. */
export function checkCoverage() {
  const grouped = Object.getPrototypeOf(DataFrame.range(1).groupBy('id'));
  const names = [
    ...[DataFrame.prototype, Object.getPrototypeOf(DataFrame.prototype), q.Expr.prototype, grouped].flatMap((owner) =>
      Object.getOwnPropertyNames(owner),
    ),
    ...Object.getOwnPropertyNames(DataFrame).filter((name) => typeof DataFrame[name] === 'function'),
    ...Object.keys(q).filter((name) => /^[a-z]/.test(name)),
  ];
  const covered = [...OPERATIONS.map(({ name }) => name.split(' ')[0]), ...NO_WORK.split(' ')];
  const lacking = names.filter((name) => !covered.includes(name));
  if (lacking.length > 0) throw new Error(`bench/matrix/operations.mjs has no case for ${lacking.join(', ')}.`);
}
