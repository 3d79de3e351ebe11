import { QuantframeError } from '../../../errors/error.js';
import { suggest } from '../../../errors/suggest.js';
import type { FunctionTable } from '../../../expr/function-table.js';
import { textOf } from '../../../expr/print.js';
import type { SyntaxNode } from '../../../expr/syntax.js';
import type { JoinCondition } from '../../../ops/join/condition.js';
import { joinBatches } from '../../../ops/join/join-batches.js';
import type { JoinKey } from '../../../ops/join/match.js';
import type { Multiplicity } from '../../../ops/join/pairs.js';
import { fromTheFront, Reader } from '../../../ops/reader.js';
import { merged, namesOf, type Operator, passedOn, type Relation, typesOf } from '../../../ops/relation.js';
import { Binder } from '../bind/binder.js';
import { bindFormula } from '../bind/formula.js';
import { addedFields } from './join-keys.js';

const KINDS = {
  inner: { least: 0, most: Infinity },
  left: { least: 1, most: Infinity },
  right: { least: 0, most: Infinity },
  full: { least: 1, most: Infinity },
  semi: { least: 0, most: 1 },
  anti: { least: 0, most: 1, unmatched: true },
} satisfies Record<string, Multiplicity>;

/** Which rows a join keeps. */
export type JoinKind = keyof typeof KINDS;

/** What a join is to do. */
export interface JoinSpec {
  readonly keys: readonly JoinKey[];
  readonly kind: JoinKind;
  readonly suffix?: string;
  /** A further condition, on the columns that an inner join would have. */
  readonly where?: { readonly node: SyntaxNode; readonly functions: FunctionTable };
}

function bindCondition(
  left: Relation,
  right: Relation,
  { keys, suffix = '_right', where }: JoinSpec,
): JoinCondition | undefined {
  if (!where) return undefined;
  const added = addedFields(left, right, keys, suffix);
  const predicate = bindFormula(where.node, new Binder(typesOf([...left.schema, ...added]), where.functions), true);
  if (predicate.whole)
    throw new QuantframeError('BAD_WINDOW', 'The condition of a join reads one pair of rows, so it takes no window.');
  const read = added.filter(({ name }) => predicate.reads.includes(name));
  return { predicate, sources: new Map(read.map(({ name, source }) => [name, source])) };
}

/** An equality join, in the left's order. The right side is held in memory, and the left passes it in batches. */
export function join(left: Relation, right: Relation, spec: JoinSpec): Relation {
  const { keys, kind, suffix = '_right', where } = spec;
  if (!Object.hasOwn(KINDS, kind)) {
    throw new QuantframeError('BAD_ARGUMENT', `There is no ${kind} join. ${suggest(String(kind), Object.keys(KINDS))}`);
  }
  const keepsRight = kind === 'right' || kind === 'full';
  const keyOf = (name: string): JoinKey | undefined => keys.find((key) => key.left === name);
  const own = left.schema.map(({ name, type }) => ({ name, type: (keepsRight && keyOf(name)?.type) || type }));
  const added = kind === 'semi' || kind === 'anti' ? [] : addedFields(left, right, keys, suffix);
  const schema = [...own, ...added.map(({ name, type }) => ({ name, type }))];
  const [leftKeys, rightKeys] = [keys.map((key) => key.left), keys.map((key) => key.right)];
  const condition = bindCondition(left, right, spec);
  const leftReads = condition?.predicate.reads.filter((name) => !condition.sources.has(name)) ?? [];

  const plan: Relation['plan'] = (pushdown) => {
    const wanted = new Set(pushdown.columns);
    const fromLeft = own.filter(({ name }) => wanted.has(name));
    const fromRight = added.filter(({ name }) => wanted.has(name));
    const fields = [...fromLeft, ...fromRight];
    const sources = fromRight.map(({ source }) => source);
    const { stepwise, backwards } = keepsRight ? { stepwise: false, backwards: false } : pushdown;
    const leftReader = new Reader(left, {
      columns: merged(namesOf({ schema: fromLeft }), leftKeys, leftReads),
      conditions: keepsRight ? [] : passedOn(pushdown, (name) => own.some((field) => field.name === name) && name),
      stepwise,
      backwards,
    });
    const rightReader = new Reader(right, {
      columns: merged(sources, rightKeys, [...(condition?.sources.values() ?? [])]),
      conditions:
        kind === 'inner' ? passedOn(pushdown, (name) => added.find((field) => field.name === name)?.source) : [],
    });

    const batches: Operator['batches'] = (action) =>
      joinBatches(
        {
          left: leftReader,
          right: rightReader,
          keys,
          condition,
          multiplicity: KINDS[kind],
          keepsRight,
          fields,
          sources,
          stepwise: stepwise || backwards,
        },
        action,
      );
    const label = (): string =>
      `Join (${kind}) on [${leftKeys.join(', ')}]${where ? ` where ${textOf(where.node)}` : ''}`;
    return { label, inputs: [leftReader.operator, rightReader.operator], batches };
  };

  return {
    schema,
    // The right's unmatched rows come last, and are not known until the left has been read.
    plan: (pushdown): Operator =>
      keepsRight && pushdown.backwards ? fromTheFront({ schema, plan }, pushdown) : plan(pushdown),
  };
}
