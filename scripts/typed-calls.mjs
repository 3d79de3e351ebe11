// The typed forms of every declared function: a builder in the root entry, and a call in quantframe/arrays.
import {
  ALIASES,
  camelName,
  cellType,
  declarations,
  isSetting,
  signatureOf,
  streams,
  takesArrays,
} from './declarations.mjs';

const KEYS = 'Numbers | readonly (string | Date | null)[]';

const settingType = ({ kind, choices }) =>
  kind === 'choice' ? choices.map((word) => `'${word}'`).join(' | ') : 'number';
const typed = (parameter, type) => `${parameter.name}${parameter.default === undefined ? '' : '?'}: ${type}`;
const comment = (declaration) => `/** \`${signatureOf(declaration)}\`: ${declaration.description} */`;

/** A parameter list: the positional ones, and then an object of those that only go by name. */
function listOf({ parameters, variadic }, typeOf, moreOptions) {
  const [positional, named] = [false, true].map((only) =>
    parameters.filter(({ namedOnly = false }) => namedOnly === only).map((p) => typed(p, typeOf(p))),
  );
  if (variadic) return [...positional, `...more: (${typeOf(parameters.at(-1))})[]`].join(', ');
  const options = [named.length > 0 && `{ ${named.join('; ')} }`, moreOptions].filter(Boolean);
  return [...positional, ...(options.length > 0 ? [`options?: ${options.join(' & ')}`] : [])].join(', ');
}

function builder(declaration) {
  // A setting may be an expression, so that a user's function can pass its own parameter on.
  const list = listOf(declaration, (p) => (isSetting(p) ? `${settingType(p)} | Expr` : 'Input'), 'CallOptions');
  return `${comment(declaration)}\nexport const ${declaration.name}: (${list}) => Expr<${cellType(declaration)}> = /* @__PURE__ */ builderOf('${declaration.name}');`;
}

function arrayCall(declaration) {
  const { name, parameters } = declaration;
  const [settings, inputs] = [true, false].map((kind) => parameters.filter((p) => isSetting(p) === kind));
  const column = inputs.filter(({ namedOnly }) => !namedOnly).length > 1 ? 'Numbers | number' : 'Numbers';
  const list = listOf(declaration, (p) => (isSetting(p) ? settingType(p) : p.kind === 'any' ? KEYS : column));
  const row = inputs.map((p) => `${p.name}: Cell`).join(', ');
  const stream = `\n  /** The same function, fed one row at a time. */\n  stream(${settings.map((p) => typed(p, settingType(p))).join(', ')}): Stream<[${row}]>;`;
  const alias = ALIASES[name] ? `\nexport { ${ALIASES[name]} as ${camelName(name)} };` : '';
  const type = `{\n  ${comment(declaration)}\n  (${list}): Float64Array;${streams(declaration) ? stream : ''}\n}`;
  return `${comment(declaration)}\nexport const ${ALIASES[name] ?? camelName(name)}: ${type} = /* @__PURE__ */ arrayFunction('${name}');${alias}`;
}

export const builders = `import { buildCall, type CallOptions, type Input } from '../expr/builder.js';
import type { Expr } from '../expr/expr.js';
import { BUILT_INS } from '../functions/built-ins.js';

const builderOf = <T>(name: string) => (...args: unknown[]) => buildCall(BUILT_INS.require(name), args) as Expr<T>;

${declarations.filter(takesArrays).map(builder).join('\n\n')}
`;

export const arrays = `import { arrayFunction } from '../api/arrays/array-function.js';
import type { Cell, Numbers } from '../api/arrays/doubles.js';
import type { Stream } from '../api/arrays/stream.js';

${declarations.filter(takesArrays).map(arrayCall).join('\n\n')}
`;
