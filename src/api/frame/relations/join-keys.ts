import { requireCommonType } from '../../../data/common-type.js';
import type { Field } from '../../../data/data-type.js';
import { QuantframeError } from '../../../errors/error.js';
import { resolveName } from '../../../expr/names.js';
import type { JoinKey } from '../../../ops/join/match.js';
import { fieldsOf, namesOf, type Relation } from '../../../ops/relation.js';
import { checkDistinct } from './project.js';

/** Columns that both sides have, or for each key on the left its name on the right. */
export type JoinOn = string | readonly string[] | Readonly<Record<string, string | undefined>>;

/** Checks the keys of a join. */
export function joinKeys(left: Relation, right: Relation, on: JoinOn): JoinKey[] {
  const pairs =
    typeof on === 'string' || Array.isArray(on) ? [on].flat().map((name) => [name, name]) : Object.entries(on ?? {});
  return pairs.map((names) => {
    if (names.some((name) => typeof name !== 'string')) {
      throw new QuantframeError(
        'BAD_ARGUMENT',
        "A join takes names of columns: 'id', ['id', 'date'] or { id: 'ticker' }.",
      );
    }
    const [a, b] = [left, right].map((side, i) => fieldsOf(side, [resolveName(names[i], namesOf(side))])[0]);
    return { left: a.name, right: b.name, type: requireCommonType(`The key ${a.name}`, a.type, b.type) };
  });
}

/** The right side's columns other than its keys, each with the name that it has in the result and as its `source`. */
export function addedFields(
  left: Relation,
  right: Relation,
  keys: readonly JoinKey[],
  suffix: string,
): (Field & { source: string })[] {
  const taken = new Set(namesOf(left));
  const added = right.schema
    .filter(({ name }) => !keys.some((key) => key.right === name))
    .map(({ name, type }) => ({ name: taken.has(name) ? name + suffix : name, type, source: name }));
  checkDistinct([...taken, ...added.map(({ name }) => name)], 'Choose another suffix, or rename it first.');
  return added;
}
