import { deepFreeze } from '../data/freeze.js';
import { limitArguments } from '../errors/arity.js';
import { suggest } from '../errors/suggest.js';
import { type Declaration, type FormulaFunction, isFormulaFunction } from './declaration.js';
import { FormulaError } from './formula-error.js';
import { ourFunctionFor } from './other-names.js';
import type { CallNode, Span } from './syntax.js';

/** Declarations by name. Text finds them in any letter case, and a builder's exact call by its own spelling. */
export class FunctionTable {
  protected readonly byName = new Map<string, Declaration>();
  readonly #byExactName = new Map<string, Declaration>();

  constructor(
    declarations: Iterable<Declaration>,
    /** The built-in functions alone, where this table may shadow some of them. */
    protected readonly builtIns?: FunctionTable,
  ) {
    for (const declaration of declarations) {
      this.#byExactName.set(declaration.name, declaration);
      if (isFormulaFunction(declaration)) this.byName.set(declaration.name.toUpperCase(), declaration);
    }
  }

  /** The function that a call means, if there is one. */
  find({ name, exact }: Pick<CallNode, 'name' | 'exact'>): Declaration | undefined {
    return exact ? (this.builtIns ?? this).#byExactName.get(name) : this.lookup(name);
  }

  /** The function that a call in a formula means, or an error that says why there is none. */
  calleeOf(call: CallNode): FormulaFunction {
    const declaration = call.exact ? this.find(call) : this.require(call.name, call.span);
    if (declaration && isFormulaFunction(declaration)) return declaration;
    throw new FormulaError('UNKNOWN_FUNCTION', `${call.name} works on a DataFrame, and not in this formula.`);
  }

  /** The function of this name, if there is one. */
  lookup(name: string): Declaration | undefined {
    return deepFreeze(this.byName.get(name.toUpperCase()));
  }

  /** The functions that a declaration's body calls. A built-in one never sees a user's that shadows another. */
  visibleTo(declaration: Declaration): FunctionTable {
    return this.builtIns?.lookup(declaration.name) === declaration ? this.builtIns : this;
  }

  /** Whether a declaration is one of the library's own. */
  isBuiltIn(declaration: Declaration): boolean {
    return (this.builtIns ?? this).lookup(declaration.name) === declaration;
  }

  /** The function of this name, or an error that offers the nearest one. */
  require(name: string, span?: Span): Declaration {
    const declaration = this.lookup(name);
    if (declaration) return declaration;
    const remedy =
      ourFunctionFor(name) ??
      suggest(
        name,
        this.list().map((known) => known.name),
      );
    const place = span && { ...span, end: span.start + name.length };
    throw new FormulaError('UNKNOWN_FUNCTION', `There is no function ${name}. ${remedy}`, place);
  }

  /** Every function that a formula can call by name, the built-in ones first. */
  list(): Declaration[] {
    return [...this.byName.values()].filter(({ category }) => category !== undefined).map(deepFreeze);
  }

  static {
    limitArguments(FunctionTable.prototype, { require: 2 });
  }
}
