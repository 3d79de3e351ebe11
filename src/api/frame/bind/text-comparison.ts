import { mapSlices } from '../../../data/cells/slices.js';
import type { Chunk } from '../../../data/chunk.js';
import { BOOLEAN } from '../../../data/data-type.js';
import { compareText } from '../../../data/dictionary.js';
import { COMPARISONS } from '../../../expr/operators.js';
import { type CallNode, constantOf } from '../../../expr/syntax.js';
import { type Bound, derive } from '../../../ops/bound.js';
import type { BindContext } from './context.js';

const [UNTESTED, FAILS, PASSES] = [0, 1, 2];

/** Gives a flag for each cell of a chunk of text. Each entry of a dictionary is tested once, when a row first has it. */
function testing(test: (text: string) => boolean): (chunk: Chunk) => Chunk {
  const known = new WeakMap<readonly string[], Uint8Array>();
  return ({ values, validity, dictionary = [] }) => {
    const earlier = known.get(dictionary);
    const outcomes = earlier?.length === dictionary.length ? earlier : new Uint8Array(dictionary.length);
    known.set(dictionary, outcomes);
    const codes = values as Int32Array;
    const flags = new Uint8Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      // A missing cell's code is arbitrary, and may have no outcome.
      const code = codes[row];
      if (outcomes[code] === UNTESTED) outcomes[code] = test(dictionary[code]) ? PASSES : FAILS;
      flags[row] = outcomes[code] - FAILS;
    }
    return { values: flags, validity };
  };
}

/**
 * A comparison of text with a constant, if the call is one. A formula would hash all the distinct texts, and this
 * only looks at each.
 */
export function bindTextComparison(node: CallNode, binder: BindContext): Bound | undefined {
  const { name, args } = node;
  const side = COMPARISONS.includes(name) ? args.findIndex((arg) => typeof constantOf(arg) === 'string') : -1;
  const input = side < 0 ? undefined : binder.nested(node, () => binder.withoutFormula(args[1 - side]));
  if (input?.type.kind !== 'string') return undefined;
  const [other, equal] = [constantOf(args[side]) as string, name !== '!=' && name.endsWith('=')];
  const sign = (name[0] === '<') === (side === 0) ? 1 : -1;
  const isOrdering = name !== '==' && name !== '!=';
  const test = (text: string): boolean =>
    text === other ? equal : isOrdering ? sign * compareText(text, other) > 0 : !equal;
  const flagsOf = testing(test);
  return derive(BOOLEAN, [input], ([texts]) => mapSlices(texts, BOOLEAN, flagsOf));
}
