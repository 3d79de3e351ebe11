import { mapSlices } from '../../../data/cells/slices.js';
import { BIGINT, FLOAT, STRING, typeName } from '../../../data/data-type.js';
import { checkMeasurable, millisecondsOf, nanosecondsOf } from '../../../data/time/instants.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { printValue } from '../../../expr/print.js';
import { mapChildren, type SyntaxNode } from '../../../expr/syntax.js';
import { type Bound, converted, derive, readsOf } from '../../../ops/bound.js';
import { formulaColumn, programOf } from '../../../ops/formula/formula-column.js';
import type { BoundWindow } from '../../../ops/window/bound-window.js';
import { isJavaScript } from '../../../plan/cost.js';
import { expand } from '../../../plan/expand.js';
import { isAlongTime, isRowTime, nodesBeneath, ROW_TIME } from '../../../plan/node.js';
import { type BindContext, refuseIds } from './context.js';

/** The tree with a column's name in place of each part that is computed apart. */
function hoist(root: SyntaxNode, binder: BindContext, parts: Map<string, Bound>): SyntaxNode {
  const done = new Map<SyntaxNode, SyntaxNode>();
  const visit = (syntax: SyntaxNode): SyntaxNode => {
    const result = done.get(syntax) ?? binder.nested(syntax, () => rewrite(syntax));
    done.set(syntax, result);
    return result;
  };
  const rewrite = (syntax: SyntaxNode): SyntaxNode => {
    if (syntax.kind !== 'call') return mapChildren(syntax, visit);
    const part = binder.withoutFormula(syntax);
    if (!part) return mapChildren(syntax, visit);
    const name = `${syntax.name} #${parts.size}`;
    parts.set(name, part);
    return { kind: 'name', name, span: syntax.span };
  };
  return visit(root);
}

/** A part of the times by which a window is ordered, for windows by duration. */
function rowTime(name: string, [{ bound, descending }, another]: BoundWindow['order']): Bound {
  checkMeasurable(bound.type);
  if (descending || another) {
    throw new FormulaError('BAD_WINDOW', 'A length of time needs a window that is ordered by one ascending time.');
  }
  const part = name === ROW_TIME.milliseconds ? millisecondsOf : nanosecondsOf;
  return derive(FLOAT, [bound], ([times]) =>
    mapSlices(times, FLOAT, (chunk) => {
      if (!millisecondsOf(times.type, chunk).includes(Number.NaN)) return { values: part(times.type, chunk) };
      throw new FormulaError('BAD_KEY', 'A length of time needs a time in every row. Filter out the rows without one.');
    }),
  );
}

/** Binds a formula. A condition must be true or false, and is fit only for finding the rows where it is true. */
export function bindFormula(root: SyntaxNode, binder: BindContext, isCondition = false): Bound {
  const parts = new Map<string, Bound>();
  const tree = hoist(root, binder, parts);
  const added = Array.from(parts, ([name, { type }]) => [name, type] as const);
  const columns = added.length > 0 ? new Map([...binder.types, ...added]) : binder.types;
  const { outputs, listed } = expand([['value', tree]], { functions: binder.functions, columns });
  for (const span of listed.values()) refuseIds(span);
  const roots = outputs.map(({ node }) => node);
  const nodes = nodesBeneath(roots);
  const reads = nodes.filter((node) => node.kind === 'column');
  const [alongTime, across] = [nodes.find(isAlongTime), nodes.find(({ kind }) => kind === 'cross')];
  const label = (alongTime ?? across)?.label.replaceAll('#', '…');
  const window = label ? binder.useWindow() : undefined;
  if (label && (!window || (alongTime && window.order.length === 0))) {
    const example = alongTime
      ? "an ordered window: add .over(Window.partitionBy('id').orderBy('date'))"
      : "a window: add .over(Window.partitionBy('date'))";
    throw new FormulaError('BAD_WINDOW', `${label} reads other rows, so it needs ${example}.`, root.span);
  }
  if (across && !alongTime && window?.order.length) {
    const times = readsOf(window.order.map(({ bound }) => bound)).map(printValue);
    const problem = `${label} compares the rows of one time, so its window takes no order. Over this one it would see each partition's future.`;
    throw new FormulaError(
      'BAD_WINDOW',
      `${problem} To compare ids, write .over(Window.partitionBy(${times.join(', ')})).`,
      root.span,
    );
  }
  if (window?.extent) {
    throw new FormulaError('BAD_WINDOW', `${label} chooses its own rows, so its window takes no frame.`, root.span);
  }
  if (isCondition && roots[0].type.kind !== 'boolean') {
    const problem = `A filter needs a condition, such as x > 0, but this is ${typeName(roots[0].type)}.`;
    throw new FormulaError('TYPE_MISMATCH', problem, root.span);
  }
  const inputs = reads.map(({ name, asText }) => {
    if (isRowTime(name)) return rowTime(name, (window as BoundWindow).order);
    const bound = parts.get(name) ?? binder.column(name);
    return asText ? converted(bound, STRING) : bound;
  });
  if (roots.length === 1 && roots[0].kind === 'column') return inputs[0];
  const { type } = roots[0];
  const over = window && { ...window, isPanel: !!(alongTime && across) };
  const planned = { roots, reads, type, isCondition, over };
  const compute: Parameters<typeof derive>[2] = (given, batch) =>
    formulaColumn(planned, given.slice(0, inputs.length), batch);
  const bound = derive(roots.length > 1 ? BIGINT : type, [...inputs, ...(over?.keys ?? [])], compute, !!label);
  // Text gets its codes on this thread.
  const readsCells = parts.size === 0 && inputs.every((input) => input.type.kind !== 'string');
  return readsCells && !label && !nodes.some(isJavaScript) ? { ...bound, program: () => programOf(planned) } : bound;
}
