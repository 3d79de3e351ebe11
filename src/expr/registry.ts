import { limitArguments } from '../errors/arity.js';
import { checkOptions } from '../errors/options.js';
import { matchArguments } from './arguments.js';
import { buildCall, type CallOptions, type Input } from './builder.js';
import { treeOf } from './composition.js';
import type { Declaration } from './declaration.js';
import { type Definition, declareFromObject, declareFromText } from './definition.js';
import type { Expr } from './expr.js';
import { FormulaError } from './formula-error.js';
import { FunctionTable } from './function-table.js';
import { RESERVED_NAMES } from './reserved-names.js';
import { type CallNode, subtreesOf } from './syntax.js';

/** The options of `bind`. */
export interface BindOptions {
  /** Allows a function that was bound earlier to be replaced. */
  readonly replace?: boolean;
  /** What `list` says about it. */
  readonly description?: string;
}

function callsOf({ body }: Declaration): CallNode[] {
  return body.kind === 'formula' ? [...subtreesOf(treeOf(body))].filter((node) => node.kind === 'call') : [];
}

/** The functions that one engine's formulas can call: the built-in ones, and those that its users bind. */
export class FunctionRegistry extends FunctionTable {
  readonly #bound = new Set<Declaration>();
  #version = 0;
  #frozen: FunctionTable | undefined;

  constructor(builtIns: readonly Declaration[]) {
    super(builtIns, new FunctionTable(builtIns));
  }

  /** A number that changes whenever a function is bound, for caches of plans. */
  get version(): number {
    return this.#version;
  }

  /** The functions as they are now, which later bindings leave alone. It is the same object until the next one. */
  get frozen(): FunctionTable {
    return (this.#frozen ??= new FunctionTable(this.byName.values(), this.builtIns));
  }

  /**
   * Adds a function, from text such as `MOMENTUM(x, n = 20) = x / LAG(x, n) - 1` or from an object.
   * Gives a builder for calls of it.
   */
  bind(definition: string | Definition, options: BindOptions = {}): (...args: (Input | CallOptions)[]) => Expr {
    checkOptions('bind', options, ['replace', 'description']);
    const declaration =
      typeof definition === 'string'
        ? declareFromText(definition, options.description)
        : declareFromObject(definition, options.description);
    const old = this.lookup(declaration.name);
    if (old && (this.#bound.has(old) ? !options.replace : RESERVED_NAMES.has(old.name))) {
      const remedy = this.#bound.has(old)
        ? 'bound. Pass { replace: true } to change it'
        : 'built in. Choose another name';
      throw new FormulaError('ALREADY_BOUND', `${old.name} is already ${remedy}.`);
    }
    this.#checkCalls(declaration);
    if (old) this.#bound.delete(old);
    this.#bound.add(declaration);
    this.byName.set(declaration.name.toUpperCase(), declaration);
    this.#version++;
    this.#frozen = undefined;
    return (...args) => buildCall(declaration, args);
  }

  /** Refuses a body that calls an unknown function, calls one wrongly, or comes back round to itself. */
  #checkCalls(declaration: Declaration): void {
    const paths = new Map([[declaration, [declaration.name]]]);
    for (const [caller, path] of paths) {
      for (const call of callsOf(caller)) {
        if (!call.exact && call.name.toUpperCase() === declaration.name.toUpperCase()) {
          const problem = `A function cannot call itself: ${[...path, declaration.name].join(' → ')}.`;
          throw new FormulaError('CYCLE', `${problem} For a value made from earlier ones, use RECUR.`, call.span);
        }
        const callee = this.calleeOf(call);
        if (caller === declaration) matchArguments(callee, call);
        if (this.#bound.has(callee) && !paths.has(callee)) paths.set(callee, [...path, callee.name]);
      }
    }
  }

  static {
    limitArguments<Omit<FunctionRegistry, keyof FunctionTable>>(FunctionRegistry.prototype, { bind: 2 });
  }
}
