import { type DataType, FLOAT, typeName } from '../data/data-type.js';
import { localRuntime } from '../wasm/load.js';
import type { Operation, Step } from './node.js';

/** Runs a row kernel on constants. The kernel itself does it, so a folded value is the one that it would have given. */
function fold(kernel: string, operands: readonly number[]): number {
  const runtime = localRuntime();
  return runtime.scoped(() => {
    const [a, b = a, c = a] = operands.map((value) => runtime.place(Float64Array.of(value, value)));
    runtime.kernel(kernel)(a, a, b, c, 1);
    return runtime.f64[a / 8];
  });
}

/** Makes steps, and gives the same one again for the same computation, which merges the common parts of formulas. */
export class Graph {
  readonly #steps = new Map<string, Step>();
  /** Steps that map to the same one are known to have the same gaps. */
  readonly #gapsOf = new Map<Step, Step>();

  /** The step that applies an operation to inputs. */
  step(operation: Operation, type: DataType, inputs: readonly Step[], label: string): Step {
    const numbers = inputs.flatMap((input) => (input.kind === 'constant' ? input.value : []));
    if (operation.kind === 'row' && numbers.length === inputs.length && numbers.every((n) => typeof n === 'number')) {
      return this.constant(fold(operation.kernel, numbers), type);
    }
    let identity = JSON.stringify(operation);
    // That does not tell NaN from the infinities, but is much faster without a replacer.
    if (identity.includes('null'))
      identity = JSON.stringify(operation, (_, value) => (typeof value === 'number' ? `${value}` : value));
    const key = `${identity} ${typeName(type)} ${inputs.map(({ id }) => id)}`;
    const step = this.#steps.get(key) ?? { id: this.#steps.size, type, inputs, label, ...operation };
    this.#steps.set(key, step);
    return step;
  }

  /** The same value in every row. */
  constant(value: number | string, type: DataType = FLOAT): Step {
    return this.step({ kind: 'constant', value }, type, [], typeof value === 'string' ? `'${value}'` : `${value}`);
  }

  /** `step` where `condition` is true, and missing elsewhere. */
  where(step: Step, condition: Step): Step {
    if (condition.kind === 'constant' && condition.value === 1) return step;
    return this.step({ kind: 'row', kernel: 'keepWhere' }, step.type, [step, condition], '# where #');
  }

  /** The steps, each made missing wherever another of them has a gap. */
  withSharedGaps(steps: readonly Step[]): Step[] {
    const mask = (step: Step, b: Step, c: Step = b): Step =>
      this.step({ kind: 'row', kernel: 'keepWith' }, step.type, [step, b, c], '# without the gaps of # and #');
    const [first, ...others] = new Set(steps);
    // One composed function often passes its arguments on to another.
    if (others.every((step) => this.#gapsOf.has(step) && this.#gapsOf.get(step) === this.#gapsOf.get(first)))
      return [...steps];
    let whole = first;
    for (let i = 0; i < others.length; i += 2) whole = mask(whole, others[i], others[i + 1]);
    const masked = steps.map((step) => (step === first ? whole : mask(step, whole)));
    for (const step of masked) this.#gapsOf.set(step, whole);
    return masked;
  }
}
