import { QuantframeError } from '../../errors/error.js';
import { declareFromText } from '../../expr/definition.js';
import type { FunctionRegistry } from '../../expr/registry.js';
import { BUILT_INS } from '../../functions/built-ins.js';
import type { Logger } from '../log.js';

/** A function that a client binds. */
export interface FunctionWrite {
  readonly kind: 'function';
  readonly definition: string;
  readonly description?: string;
  readonly replace?: boolean;
}

const nameOf = ({ definition }: FunctionWrite): string => declareFromText(definition).name.toUpperCase();

/**
 * The functions that clients have posted. Where names collide, the server's own configuration comes first, then a
 * posted function, and last a built-in one that was added after it was posted.
 */
export class PostedFunctions {
  /** Every definition in order, replaced ones included, since a later one may be valid only after an earlier one. */
  writes: readonly FunctionWrite[] = [];
  readonly #configured: ReadonlySet<string>;

  /** Whatever the registry has bound by now counts as configured. */
  constructor(
    readonly registry: FunctionRegistry,
    readonly log: Logger,
  ) {
    const bound = registry.list().filter(({ name }) => !this.#isBuiltIn(name));
    this.#configured = new Set(bound.map(({ name }) => name.toUpperCase()));
  }

  /** Refuses a new definition whose name is not a client's to take, before it enters the log. */
  checkName(write: FunctionWrite): void {
    const name = nameOf(write);
    if (this.#isBuiltIn(name))
      throw new QuantframeError('ALREADY_BOUND', `${name} is already built in. Choose another name.`);
    if (!this.#configured.has(name)) return;
    const problem = `${name} is defined by the server's configuration.`;
    throw new QuantframeError('ALREADY_BOUND', `${problem} Change it there, or choose another name.`);
  }

  /** Binds a definition from the log. One that the configuration hides is kept, and returns if that drops the name. */
  bind(write: FunctionWrite): void {
    const { kind, definition, description, replace } = write;
    const name = nameOf(write);
    if (this.#configured.has(name)) {
      this.log('function', { name, error: `The configuration's ${name} is used, and not the one that was posted.` });
    } else {
      const shadow = this.#isBuiltIn(name);
      this.registry.bind(definition, { description, replace });
      if (shadow) this.log('function', { name, shadows: 'built-in' });
    }
    this.writes = [...this.writes, { kind, definition, description }];
  }

  #isBuiltIn(name: string): boolean {
    const builtIn = BUILT_INS.lookup(name);
    return builtIn !== undefined && builtIn === this.registry.lookup(name);
  }
}
