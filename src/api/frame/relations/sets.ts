import { namesOf, type Relation } from '../../../ops/relation.js';
import { distinct } from './distinct.js';
import { join } from './join.js';
import { joinKeys } from './join-keys.js';
import { checkSameColumns } from './union.js';

/** The distinct rows of one relation that another has too, or that it lacks. Missing cells are equal here. */
export function compareSets(name: 'intersect' | 'except', first: Relation, second: Relation): Relation {
  checkSameColumns(name, first, second);
  const keys = joinKeys(first, second, namesOf(first)).map((key) => ({ ...key, matchesMissing: true }));
  return join(distinct(first, namesOf(first)), second, { keys, kind: name === 'intersect' ? 'semi' : 'anti' });
}
