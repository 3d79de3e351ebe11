// Plans the row-wise functions of typed columns, and the exact forms of cells that doubles would round.
import { type DataType, FLOAT, isNumeric, STRING, typeName, type Value } from '../data/data-type.js';
import type { ColumnBody } from '../expr/column-bodies.js';
import type { Declaration } from '../expr/declaration.js';
import { printName, printValue } from '../expr/print.js';
import { constantOf, type Span, type SyntaxNode } from '../expr/syntax.js';
import { type ArgumentReader, checkTypedCall } from '../expr/typed-call.js';
import { type Argument, constantIn, isNull } from './check.js';
import type { Graph } from './graph.js';
import type { PlanNode } from './node.js';

/** A map's cost for a row, in additions. */
const WEIGHT = 64;

/** The type that cells have in a plan. */
function plannedType({ bars: _, ...type }: DataType): DataType {
  return isNumeric(type) ? FLOAT : type.kind === 'timestamp' ? { ...type, unit: 'ms' } : type;
}

/** Whether the planned type loses something of the stored one: digits, or the unit that a cast counts in. */
function isInexact(type: DataType): boolean {
  return type.kind === 'bigint' || (type.kind === 'timestamp' && type.unit !== 'ms');
}

/** The node that reads a stored column. */
export function columnNode(graph: Graph, name: string, type: DataType, frames: readonly string[]): PlanNode {
  const column = { kind: 'column', name } as const;
  const label = printName(name);
  const node = graph.node(column, plannedType(type), [], label, frames);
  if (isInexact(type))
    graph.exact.set(node, { type, text: graph.node({ ...column, asText: true }, STRING, [], label, frames) });
  return node;
}

/** Gives an exact form to a call that only moves cells, if they all have one. `lowerWith` plans it on other arguments. */
export function keepExact(
  graph: Graph,
  node: PlanNode,
  args: readonly Argument[],
  lowerWith: (args: readonly Argument[]) => PlanNode,
): void {
  const cells = args.filter(({ parameter }) => parameter.kind === 'cell');
  const type = cells.map((cell) => graph.exact.get(cell.node)?.type).find(Boolean);
  if (!type) return;
  const textOf = ({ parameter, node, syntax }: Argument): PlanNode | undefined => {
    if (parameter.kind !== 'cell' || isNull(node)) return node;
    const exact = graph.exact.get(node);
    if (exact) return typeName(exact.type) === typeName(type) ? exact.text : undefined;
    const value = constantOf(syntax) ?? constantIn(node);
    const isWhole = type.kind === 'bigint' && (typeof value === 'bigint' || Number.isSafeInteger(value));
    return isWhole ? graph.constant(String(value), STRING) : undefined;
  };
  const texts = args.map((arg) => ({ ...arg, node: textOf(arg) as PlanNode }));
  if (texts.every((arg) => arg.node)) graph.exact.set(node, { type, text: lowerWith(texts) });
}

/** The node for a call of a `map` function. `plan` gives the node of an argument. */
export function lowerMap(
  graph: Graph,
  declaration: Declaration,
  values: readonly SyntaxNode[],
  plan: (argument: SyntaxNode) => PlanNode,
  span: Span | undefined,
): PlanNode {
  const inputs: PlanNode[] = [];
  const reader: ArgumentReader = {
    constantOf: (argument) =>
      constantOf(argument) ?? (argument.kind === 'list' ? undefined : constantIn(plan(argument))),
    typeOf(argument, { kind }) {
      const planned = plan(argument);
      const node = kind === 'cell' && isNull(planned) ? graph.constant(Number.NaN, STRING) : planned;
      const exact = kind === 'any' ? graph.exact.get(node) : undefined;
      inputs.push(exact?.text ?? node);
      return (exact ?? node).type;
    },
  };
  const call = checkTypedCall(declaration, values, reader, span);
  const mapping = (declaration.body as ColumnBody & { kind: 'map' }).prepare(call);
  const spell = (constant: Value | Value[]): string =>
    Array.isArray(constant) ? `[${constant.map(printValue).join(', ')}]` : printValue(constant);
  const { name, parameters } = declaration;
  const parts = values.map((_, i) => {
    const parameter = parameters[i];
    return parameter && parameter.name in call.constants ? spell(call.constants[parameter.name]) : '#';
  });
  const label = `${name}(${parts.join(', ')})`;
  const takes = inputs.map(({ type }, i) => [type, call.types[i]] as const);
  const nodeAs = (gives: DataType): PlanNode =>
    graph.node({ kind: 'map', call: label, mapping, takes, gives, weight: WEIGHT }, gives, inputs, label);
  const node = nodeAs(plannedType(mapping.type));
  if (isInexact(mapping.type)) graph.exact.set(node, { type: mapping.type, text: nodeAs(STRING) });
  return node;
}
