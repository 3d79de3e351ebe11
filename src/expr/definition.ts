import { checkOptions } from '../errors/options.js';
import type { Constant, Declaration, Parameter, Script, Transform } from './declaration.js';
import { col, type Expr, expr, type Formula } from './expr.js';
import { FormulaError } from './formula-error.js';
import { KEYWORDS, parseDefinition } from './parse.js';
import type { SyntaxNode } from './syntax.js';
import { PLAIN_NAME } from './tokens.js';

/** A user's function, defined in TypeScript. */
export type Definition = {
  readonly name: string;
  readonly description?: string;
  readonly example?: string;
  /** The names of the arguments that have no default. */
  readonly inputs: readonly string[];
} & (
  | {
      /** The arguments that follow, with their defaults. */
      readonly parameters?: Readonly<Record<string, Constant>>;
      /** The body. A callback is called once, with an expression that stands for each argument. */
      readonly formula: Formula | ((...args: Expr[]) => Formula);
    }
  | {
      /** The numeric constants that follow, with their defaults. */
      readonly parameters?: Readonly<Record<string, number>>;
      /** Called on the calling thread for each id, with a Float64Array for each input and then the parameters. */
      readonly series: Script;
    }
  | {
      /** The constants that follow, with their defaults. */
      readonly parameters?: Readonly<Record<string, Constant>>;
      /** Called by a DataFrame's `transform`, with a frame for each input and then the parameters. */
      readonly transform: Transform;
    }
);

const CATEGORY = 'Your own';

function defaultOf(node: SyntaxNode): Constant {
  if (node.kind === 'literal') return node.value as Constant;
  const operand = node.kind === 'call' && node.name === 'unary-' ? node.args[0] : undefined;
  if (operand?.kind === 'literal' && typeof operand.value === 'number') return -operand.value;
  throw new FormulaError('BAD_DEFINITION', 'A default is a number, a string, true, false or null.', node.span);
}

function checked(declaration: Declaration, head?: SyntaxNode): Declaration {
  const names = declaration.parameters.map(({ name }) => name);
  for (const name of [declaration.name, ...names]) {
    if (typeof name === 'string' && PLAIN_NAME.test(name) && !KEYWORDS.has(name.toLowerCase())) continue;
    const rule = 'A name has letters, digits and underscores, and is not true, false or null.';
    throw new FormulaError('BAD_DEFINITION', `${JSON.stringify(name)} cannot be a name. ${rule}`, head?.span);
  }
  if (new Set(names.map((name) => name.toLowerCase())).size === names.length) return declaration;
  throw new FormulaError('BAD_DEFINITION', `Two parameters of ${declaration.name} have one name.`, head?.span);
}

/** The declaration for `NAME(x, n = 20) = formula`. */
export function declareFromText(text: string, description = text): Declaration {
  const { head, body } = parseDefinition(text);
  const refuse = (node: SyntaxNode): never => {
    throw new FormulaError(
      'BAD_DEFINITION',
      'A definition starts with names, as in MOMENTUM(x, n = 20) = ….',
      node.span,
    );
  };
  if (head.kind !== 'call') return refuse(head);
  const parameters: Parameter[] = [
    ...head.args.map((arg): Parameter => (arg.kind === 'name' ? { name: arg.name, kind: 'any' } : refuse(arg))),
    ...head.named.map(([name, value]): Parameter => ({ name, kind: 'any', default: defaultOf(value) })),
  ];
  const formula = { kind: 'formula', formula: body } as const;
  return checked({ name: head.name, category: CATEGORY, description, parameters, body: formula }, head);
}

/** The declaration for a definition in TypeScript. A description that is `given` takes the place of its own. */
export function declareFromObject(definition: Definition, given?: string): Declaration {
  const keys = ['name', 'description', 'example', 'inputs', 'parameters', 'formula', 'series', 'transform'];
  checkOptions('a function definition', definition, keys);
  const { name, example, inputs } = definition;
  const description = given ?? definition.description ?? '';
  if (!Array.isArray(inputs) || ['formula', 'series', 'transform'].filter((key) => key in definition).length !== 1) {
    throw new FormulaError(
      'BAD_DEFINITION',
      `${name} needs a list of inputs, and one of a formula, a series function or a transform.`,
    );
  }
  const common = { name, category: CATEGORY, description, example };
  const defaults = Object.entries(definition.parameters ?? {});
  if ('series' in definition) {
    if (inputs.length === 0 || typeof definition.series !== 'function') {
      throw new FormulaError('BAD_DEFINITION', `The series of ${name} must be a function of at least one input.`);
    }
    const parameters = [
      ...inputs.map((name): Parameter => ({ name, kind: 'series' })),
      ...defaults.map(
        ([name, value]): Parameter => ({ name, kind: 'number', default: value, min: -Infinity, max: Infinity }),
      ),
    ];
    return checked({ ...common, parameters, body: { kind: 'script', run: definition.series } });
  }
  const parameters = [
    ...inputs.map((name): Parameter => ({ name, kind: 'any' })),
    ...defaults.map(([name, value]): Parameter => ({ name, kind: 'any', default: value })),
  ];
  if ('transform' in definition) {
    const run = definition.transform;
    if (typeof run === 'function') return checked({ ...common, parameters, body: { kind: 'transform', run } });
    throw new FormulaError('BAD_DEFINITION', `The transform of ${name} must be a function.`);
  }
  const { formula } = definition;
  const body = typeof formula === 'function' ? formula(...parameters.map(({ name }) => col(name))) : formula;
  return checked({ ...common, parameters, body: { kind: 'formula', formula: expr(body).node } });
}
