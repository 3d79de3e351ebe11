// JavaScript drops the arguments that a function has no parameter for, so `filter(a, b)` would give a wrong answer.
import { QuantframeError } from './error.js';

/** A call's arguments, without the index and the array that `names.map(sum)` passes after each name. */
export function ownArguments(args: ArrayLike<unknown>): unknown[] {
  const all = Array.from(args);
  const [item, index, array] = all;
  const isCallback =
    all.length === 3 && typeof index === 'number' && (Array.isArray(array) || ArrayBuffer.isView(array));
  return isCallback && index in array && Object.is(Reflect.get(array, index), item) ? [item] : all;
}

/** Refuses a call with more than `most` arguments. */
export function checkArity(name: string, args: ArrayLike<unknown>, most: number): void {
  if (args.length <= most) return;
  const given = ownArguments(args).findLastIndex((arg) => arg !== undefined) + 1;
  if (given <= most) return;
  const takes = most === 0 ? 'no arguments' : `at most ${most} argument${most === 1 ? '' : 's'}`;
  throw new QuantframeError('BAD_ARGUMENT', `${name} takes ${takes}, but was given ${given}.`);
}

type ParametersOf<F> = F extends (...args: infer A) => unknown ? A : [];
type Most<F> = Required<ParametersOf<F>>['length'];
type IsFixed<F> = number extends Most<F> ? false : ParametersOf<F>['length'] extends Most<F> ? true : false;

/** The most arguments of each method with optional or rest parameters. The compiler holds these to the signatures. */
type Arities<T> = { [K in keyof T & string as IsFixed<T[K]> extends true ? never : K]: Most<T[K]> };

/**
 * Makes the methods of a class or its prototype refuse extra arguments. One that is not listed takes as many as it
 * declares. With Infinity a method is left as it is. Inherited methods are their own class's business.
 */
export function limitArguments<T extends object>(owner: T, arities: Arities<T> & Record<string, number>): void {
  for (const [name, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
    if (typeof method !== 'function' || name === 'constructor') continue;
    const most = Object.hasOwn(arities, name) ? arities[name] : method.length;
    if (most === Infinity) continue;
    function limited(this: unknown, ...args: unknown[]): unknown {
      checkArity(name, args, most);
      return method.apply(this, args);
    }
    Object.defineProperty(owner, name, { value: Object.defineProperty(limited, 'name', { value: name }) });
  }
}
