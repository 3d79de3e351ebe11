import { cellsBeside } from '../../../data/cells/constants.js';
import { columnFrom } from '../../../data/column-from.js';
import { requireCommonType } from '../../../data/common-type.js';
import { BIGINT, type DataType, FLOAT, isTemporal } from '../../../data/data-type.js';
import { FormulaError } from '../../../expr/formula-error.js';
import { COMPARISONS } from '../../../expr/operators.js';
import { textOf } from '../../../expr/print.js';
import { type CallNode, callNode, constantOf, type SyntaxNode } from '../../../expr/syntax.js';
import type { RowKernel } from '../../../generated/bindings.js';
import { type Bound, constant, converted, derive } from '../../../ops/bound.js';
import { applyIntegerKernel } from '../../../ops/cells/integer-kernel.js';
import { standInsOf } from '../../../ops/cells/stand-ins.js';
import type { BindContext } from './context.js';

const ARITHMETIC = new Map(
  Object.entries<RowKernel>({
    '+': 'integerPlus',
    '-': 'integerMinus',
    '*': 'integerTimes',
    '%': 'integerRemainder',
    'UNARY-': 'integerMinus',
    ABS: 'integerGreatest',
  }),
);
const CHOICES = new Map(
  Object.entries<RowKernel>({
    LEAST: 'integerLeast',
    GREATEST: 'integerGreatest',
    COALESCE: 'integerCoalesce',
    CLIP: 'integerLeast',
    IF: 'integerIfElse',
    '?:': 'integerIfElse',
  }),
);
const ZERO: SyntaxNode = { kind: 'literal', value: 0 };

/** Whether a formula's doubles would lose something of the type: digits, or the zone in which text is read. */
function isWide(type: DataType): boolean {
  return (
    type.kind === 'bigint' || (type.kind === 'timestamp' && (type.unit === 'us' || type.unit === 'ns' || !!type.zone))
  );
}

/** What is known of a node's values: the wide type that they have, or that they are whole numbers, or nothing. */
type Nature = DataType | 'whole' | undefined;

/** Finds the operations on 64-bit integers and fine times, and binds them to the integer kernels. */
export class Exactness {
  readonly #natures = new Map<SyntaxNode, Nature>();
  readonly #unchecked = new Map<SyntaxNode, Bound>();

  constructor(private readonly binder: BindContext) {}

  /** The call, bound, if doubles would round it. */
  bind(node: CallNode): Bound | undefined {
    const name = node.name.toUpperCase();
    if (COMPARISONS.includes(name)) {
      const type = this.#common(node.args);
      if (typeof type !== 'object') return undefined;
      const order = this.#apply('integerCompare', FLOAT, this.#operands(node.args, type, name)[1]);
      return this.binder.bind(callNode(name, [this.binder.nodeFor(order), ZERO]));
    }
    if (this.#operandsOf(node)) {
      if (typeof this.#natureOf(node) !== 'object') return undefined;
      const result = this.#operation(node);
      return this.#apply('integerResult', result.type, [result]);
    }
    const { result, body } = this.binder.functions.lookup(name) ?? {};
    const moves = result === 'cell' && body?.kind === 'series' && node.args.length > 0;
    return moves && typeof this.#natureOf(node.args[0]) === 'object' ? this.#moved(node) : undefined;
  }

  /** The arguments that give an operation its value, if it is one that has an integer kernel. */
  #operandsOf({ name, args, named }: CallNode): readonly SyntaxNode[] | undefined {
    const kernel = ARITHMETIC.get(name.toUpperCase()) ?? CHOICES.get(name.toUpperCase());
    const { parameters, variadic } = this.binder.functions.lookup(name) ?? {};
    if (!kernel || !parameters || named.length > 0 || args.some(({ kind }) => kind === 'list')) return undefined;
    if (variadic ? args.length < parameters.length : args.length !== parameters.length) return undefined;
    return kernel === 'integerIfElse' ? args.slice(1) : args;
  }

  #common(nodes: readonly SyntaxNode[]): Nature {
    const natures = nodes.map((node) => this.#natureOf(node));
    const wide = natures.find((nature) => typeof nature === 'object');
    return (wide && isTemporal(wide)) || natures.every(Boolean) ? (wide ?? 'whole') : undefined;
  }

  #natureOf(node: SyntaxNode): Nature {
    if (!this.#natures.has(node))
      this.#natures.set(
        node,
        this.binder.nested(node, () => this.#findNature(node)),
      );
    return this.#natures.get(node);
  }

  #findNature(node: SyntaxNode): Nature {
    const value = constantOf(node);
    if (typeof value === 'bigint') return BIGINT;
    if (value !== undefined)
      return value === null || typeof value === 'boolean' || Number.isSafeInteger(value) ? 'whole' : undefined;
    const operands = node.kind === 'call' && this.#operandsOf(node);
    if (operands) {
      const nature = this.#common(operands);
      // Arithmetic on times is the formula's to refuse.
      return typeof nature === 'object' && isTemporal(nature) && ARITHMETIC.has(node.name.toUpperCase())
        ? undefined
        : nature;
    }
    const type = this.binder.withoutFormula(node)?.type;
    return type && isWide(type) ? type : type?.kind === 'integer' || type?.kind === 'boolean' ? 'whole' : undefined;
  }

  /** The operands as the one type that holds them all. */
  #operands(nodes: readonly SyntaxNode[], wide: DataType, name: string): [DataType, Bound[]] {
    const bounds = nodes.map((node) => {
      const value = constantOf(node);
      if (value !== undefined)
        return constant(cellsBeside(wide, [typeof value === 'boolean' ? Number(value) : value], name));
      const isOperation = node.kind === 'call' && this.#operandsOf(node) && !isTemporal(wide);
      return isOperation ? this.#operation(node) : this.binder.bind(node);
    });
    const subject = `An operand of ${name}`;
    const type = isTemporal(wide) ? bounds.reduce((a, { type }) => requireCommonType(subject, a, type), wide) : wide;
    return [type, bounds.map((bound, i) => converted(bound, type, textOf(nodes[i])))];
  }

  /** An operation whose overflows are marked and not yet errors, so that one in an untaken branch does no harm. */
  #operation(node: CallNode): Bound {
    const known = this.#unchecked.get(node);
    if (known) return known;
    const [name, nature] = [node.name.toUpperCase(), this.#natureOf(node)];
    const [type, inputs] = this.#operands(
      this.#operandsOf(node) ?? [],
      typeof nature === 'object' ? nature : BIGINT,
      name,
    );
    const kernel = (ARITHMETIC.get(name) ?? CHOICES.get(name)) as RowKernel;
    const negated = (): Bound => this.#apply('integerMinus', type, [constant(columnFrom(name, [0n])), inputs[0]]);
    let bound: Bound;
    if (name === 'UNARY-') bound = negated();
    else if (name === 'ABS') bound = this.#apply(kernel, type, [inputs[0], negated()]);
    else if (name === 'CLIP')
      bound = this.#apply(kernel, type, [this.#apply('integerGreatest', type, inputs.slice(0, 2)), inputs[2]]);
    else if (kernel === 'integerIfElse') bound = this.#apply(kernel, type, [this.#condition(node.args[0]), ...inputs]);
    else bound = inputs.reduce((a, b) => this.#apply(kernel, type, [a, b]));
    this.#unchecked.set(node, bound);
    return bound;
  }

  #condition(node: SyntaxNode): Bound {
    const bound = this.binder.bind(node);
    if (bound.type.kind !== 'string' && !isTemporal(bound.type)) return converted(bound, FLOAT, 'IF');
    throw new FormulaError('TYPE_MISMATCH', `IF needs a condition, but ${textOf(node)} is not one.`, node.span);
  }

  #apply(kernel: RowKernel, type: DataType, inputs: readonly Bound[]): Bound {
    return derive(type, inputs, (columns) => applyIntegerKernel(kernel, type, columns));
  }

  /** A function such as LAG only moves cells, so it can move stand-ins for them. */
  #moved(node: CallNode): Bound {
    const input = this.binder.bind(node.args[0]);
    const standIns = derive(FLOAT, [input], ([column]) => standInsOf(column, false).numbers);
    const moved = this.binder.bind({ ...node, args: [this.binder.nodeFor(standIns), ...node.args.slice(1)] });
    return derive(input.type, [input, moved], ([column, { chunks }]) =>
      standInsOf(column, false).restore(chunks.map(({ values }) => values as Float64Array)),
    );
  }
}
