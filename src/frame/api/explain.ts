import { namesOf, type Operator, type Relation } from '../relations/relation.js';

/** The steps of `collect`, each above those that it reads. */
export function explain(relation: Relation): string {
  const lines = (operator: Operator, depth: number): string[] => [
    '  '.repeat(depth) + operator.label(),
    ...operator.inputs.flatMap((input) => lines(input, depth + 1)),
  ];
  return lines(relation.plan({ columns: namesOf(relation) }), 0).join('\n');
}
