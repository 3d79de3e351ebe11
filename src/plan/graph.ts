import { type DataType, FLOAT, typeName } from '../data/data-type.js';
import type { RowKernel } from '../generated/bindings.js';
import { localRuntime } from '../wasm/load.js';
import type { Operation, PlanNode } from './node.js';

/** Runs a row kernel on constants. The kernel itself does it, so a folded value is the one that it would have given. */
function fold(kernel: RowKernel, operands: readonly number[]): number {
  const runtime = localRuntime();
  return runtime.scoped(() => {
    const [a, b = a, c = a] = operands.map((value) => runtime.place(Float64Array.of(value, value)));
    runtime.kernel(kernel)(a, a, b, c, 1);
    return runtime.f64[a / 8];
  });
}

/** The frames that any of some nodes reads, in the order in which they come. */
export function framesOf(nodes: readonly PlanNode[]): string[] {
  return [...new Set(nodes.flatMap(({ frames }) => frames))];
}

/** Makes nodes, and gives the same one again for the same computation, which merges the common parts of formulas. */
export class Graph {
  /** For a node whose doubles round its cells, their stored type and the node that has them whole, as text. */
  readonly exact: Map<PlanNode, { readonly type: DataType; readonly text: PlanNode }> = new Map();
  readonly #nodes = new Map<string, PlanNode>();

  /** The node that applies an operation to inputs. */
  node(
    operation: Operation,
    type: DataType,
    inputs: readonly PlanNode[],
    label: string,
    frames: readonly string[] = framesOf(inputs),
  ): PlanNode {
    const numbers = inputs.flatMap((input) => (input.kind === 'constant' ? input.value : []));
    if (
      operation.kind === 'row' &&
      !operation.final &&
      numbers.length === inputs.length &&
      numbers.every((n) => typeof n === 'number')
    ) {
      return this.constant(fold(operation.kernel, numbers), type);
    }
    let identity = JSON.stringify(operation);
    // That does not tell NaN from the infinities, but is much faster without a replacer.
    if (identity.includes('null'))
      identity = JSON.stringify(operation, (_, value) => (typeof value === 'number' ? `${value}` : value));
    const key = `${identity} ${typeName(type)} ${inputs.map(({ id }) => id)} ${frames}`;
    const node = this.#nodes.get(key) ?? { id: this.#nodes.size, type, inputs, label, frames, ...operation };
    this.#nodes.set(key, node);
    return node;
  }

  /** The same value in every row. */
  constant(value: number | string, type: DataType = FLOAT): PlanNode {
    return this.node({ kind: 'constant', value }, type, [], typeof value === 'string' ? `'${value}'` : `${value}`);
  }

  /** `node`, computed on the rows of the finest of `frames` wherever it is used. */
  anchored(node: PlanNode, anchor: 'column' | 'argument', frames: readonly string[]): PlanNode {
    const copy = this.node({ kind: 'row', kernel: 'copy', anchor }, node.type, [node], '#', frames);
    const exact = this.exact.get(node);
    if (exact) this.exact.set(copy, { ...exact, text: this.anchored(exact.text, anchor, frames) });
    return copy;
  }

  /** `node` where `condition` is true, and missing elsewhere. */
  where(node: PlanNode, condition: PlanNode): PlanNode {
    if (condition.kind === 'constant' && condition.value === 1) return node;
    return this.node({ kind: 'row', kernel: 'keepWhere' }, node.type, [node, condition], '# where #');
  }
}
