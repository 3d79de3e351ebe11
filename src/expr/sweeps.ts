import { FormulaError } from './formula-error.js';
import type { FunctionTable } from './function-table.js';
import { type CallNode, constantOf, type NamedFormula, replaced, type SyntaxNode, subtreesOf } from './syntax.js';

/** The most formulas that the lists in one may stand for. */
const MOST_SWEPT = 256;

/** What tells a list of periods from a list of ids. */
export interface SweepScope {
  readonly functions: FunctionTable;
  /** Whether ids are numbers, so that numbers in a call's last list are ids wherever the call is whole without it. */
  readonly hasNumericIds: boolean;
}

type List = Extract<SyntaxNode, { kind: 'list' }>;

function isNumberList(node: SyntaxNode): node is List {
  if (node.kind !== 'list' || node.items.length === 0) return false;
  return node.items.every((item) => typeof constantOf(item) === 'number');
}

/** The lists of numbers that a call has in place of single constants. */
function sweptLists(call: CallNode, { functions, hasNumericIds }: SweepScope): List[] {
  const parameters = functions.find(call)?.parameters ?? [];
  if (parameters.some(({ kind }) => kind === 'list')) return [];
  const positional = call.args.filter((_, index) => {
    const parameter = parameters[index];
    if (!parameter || parameter.namedOnly || ['series', 'cell'].includes(parameter.kind)) return false;
    const isGiven = call.named.some(([name]) => name.toLowerCase() === parameter.name.toLowerCase());
    return !isGiven && !(hasNumericIds && index === call.args.length - 1 && parameter.default !== undefined);
  });
  return [...positional, ...call.named.map(([, value]) => value)].filter(isNumberList);
}

/**
 * One formula for each number of a list that stands for a constant: `sma` and `SMA(x, [5, 20])` give `sma_5` and
 * `sma_20`. Equal lists move together, and different ones give every combination.
 */
export function swept([name, formula]: NamedFormula, scope: SweepScope): NamedFormula[] {
  const lists = [...subtreesOf(formula)]
    .flatMap((node) => (node.kind === 'call' ? sweptLists(node, scope) : []))
    .sort((a, b) => (a.span && a.span.text === b.span?.text ? a.span.start - b.span.start : 0));
  const keyOf = ({ items }: List): string => items.map(constantOf).join();
  let variants: { name: string; choices: [SyntaxNode, SyntaxNode][] }[] = [{ name, choices: [] }];
  for (const key of new Set(lists.map(keyOf))) {
    const equal = lists.filter((list) => keyOf(list) === key);
    if (variants.length * equal[0].items.length > MOST_SWEPT) {
      throw new FormulaError('TOO_LARGE', `The lists in ${name} give more than ${MOST_SWEPT} formulas.`, equal[0].span);
    }
    variants = variants.flatMap((variant) =>
      equal[0].items.map((item) => ({
        name: `${variant.name}_${constantOf(item)}`,
        choices: [...variant.choices, ...equal.map((list): [SyntaxNode, SyntaxNode] => [list, item])],
      })),
    );
  }
  if (lists.length === 0) return [[name, formula]];
  return variants.map((variant) => [variant.name, replaced(formula, new Map(variant.choices))]);
}
