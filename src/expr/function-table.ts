import { suggest } from '../errors/suggest.js';
import type { Declaration } from './declaration.js';
import { FormulaError } from './formula-error.js';
import { FRAME_ONLY, type Span } from './syntax.js';

/** Declarations by name, in any letter case. */
export class FunctionTable {
  protected readonly byName: Map<string, Declaration>;

  constructor(
    declarations: Iterable<Declaration>,
    /** The built-in functions alone, where this table may shadow some of them. */
    protected readonly builtIns?: FunctionTable,
  ) {
    this.byName = new Map(Array.from(declarations, (declaration) => [declaration.name.toUpperCase(), declaration]));
  }

  /** The function of this name, if there is one. */
  lookup(name: string): Declaration | undefined {
    return this.byName.get(name.toUpperCase());
  }

  /** The functions that a declaration's body calls. A built-in one never sees a user's that shadows another. */
  visibleTo(declaration: Declaration): FunctionTable {
    return this.builtIns?.lookup(declaration.name) === declaration ? this.builtIns : this;
  }

  /** The function of this name, or an error that offers the nearest one. */
  require(name: string, span?: Span): Declaration {
    const declaration = this.lookup(name);
    if (declaration) return declaration;
    if (name.startsWith(FRAME_ONLY)) {
      throw new FormulaError('UNKNOWN_FUNCTION', `${name.slice(1)} works on a DataFrame, and not in this formula.`);
    }
    const remedy = suggest(
      name,
      this.list().map((known) => known.name),
    );
    const place = span && { ...span, end: span.start + name.length };
    throw new FormulaError('UNKNOWN_FUNCTION', `There is no function ${name}. ${remedy}`, place);
  }

  /** Every function that a formula can call by name, the built-in ones first. */
  list(): Declaration[] {
    return [...this.byName.values()].filter(({ category }) => category !== undefined);
  }
}
