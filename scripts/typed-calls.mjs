// The typed forms of every declared function: a builder in the root entry, and a call in quantframe/arrays.
import { readFileSync } from 'node:fs';
import {
  ALIASES,
  BUILT_INS,
  camelName,
  cellType,
  declarations,
  isMethod,
  isSetting,
  isTimeSeries,
  partsOf,
  signatureOf,
  streams,
  takesArrays,
  takesColumns,
  takesNumbers,
} from './declarations.mjs';
import { splitDeclarations } from './split-declarations.mjs';

const makers = await splitDeclarations('src/functions/numeric.ts');

const seriesKernels = JSON.parse(readFileSync('src/generated/series-kernels.json', 'utf8'));

function fitsSeriesBinary(name) {
  const { body, parameters } = BUILT_INS.require(name);
  const least = Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.min]));
  const { kernel } = body.kind === 'series' ? body.call(least) : body;
  return !['cross', 'recurrence'].includes(body.kind) && (!kernel || seriesKernels.includes(kernel));
}

const KEYS = 'Numbers | readonly (string | Date | null)[]';

const OUT = '{ out?: Float64Array }';
const GAPS = "{ gaps?: 'keep' | 'skip' }";

function settingType({ kind, choices, numbered }) {
  if (kind === 'value') return 'string | number';
  const words = kind === 'choice' ? choices.map((word) => `'${word}'`) : [];
  return [...words, ...(kind !== 'choice' || numbered ? ['number'] : [])].join(' | ');
}

const fieldsOf = ({ outputs }, type) => `{ ${outputs.map((output) => `readonly ${output}: ${type}`).join('; ')} }`;
const typed = (parameter, type) => `${parameter.name}${parameter.default === undefined ? '' : '?'}: ${type}`;
const comment = (declaration) => `/** \`${signatureOf(declaration)}\`: ${declaration.description} */`;

/** A parameter list: the positional ones, and then an object of those that only go by name. */
function listOf({ parameters, variadic }, typeOf, moreOptions) {
  const [positional, named] = [false, true].map((only) =>
    parameters.filter(({ namedOnly = false }) => namedOnly === only),
  );
  const options = [named.length > 0 && `{ ${named.map((p) => typed(p, typeOf(p))).join('; ')} }`, moreOptions]
    .filter(Boolean)
    .join(' & ');
  // The options may come in the place of any parameter that has a default.
  const orOptions = (p) => (options && !variadic && p.default !== undefined ? ` | (${options})` : '');
  const list = positional.map((p) => typed(p, typeOf(p) + orOptions(p)));
  const more = variadic && `(${typeOf(positional.at(-1))})[]`;
  const withOptions = named.length > 0 ? ` | [...${more}, ${options}]` : '';
  if (variadic) return [...list, `...more: ${more}${withOptions}`].join(', ');
  return [...list, ...(options ? [`options?: ${options}`] : [])].join(', ');
}

function builder(declaration) {
  // A setting may be an expression, so that a user's function can pass its own parameter on.
  const sweep = (p) => (settingType(p) === 'number' ? ' | readonly number[]' : '');
  const inputType = (p) => (p.name === 'by' ? 'Input | readonly Input[]' : 'Input');
  const typeOf = (p) =>
    isSetting(p) ? `${settingType(p)}${p.orDuration ? ' | string' : ''} | Expr${sweep(p)}` : inputType(p);
  const list = listOf(declaration, typeOf, 'CallOptions');
  const type = declaration.outputs
    ? `Expr<number> & ${fieldsOf(declaration, 'Expr<number>')}`
    : `Expr<${cellType(declaration)}>`;
  return `${comment(declaration)}\nexport const ${declaration.name}: (${list}) => ${type} = /* @__PURE__ */ builderOf('${declaration.name}');`;
}

const CONSTANT_TYPES = { string: 'string', boolean: 'boolean', value: 'string | number' };
const OPTION_TYPES = { zone: 'ZoneOptions', ignoreNulls: 'NullOptions', default: 'ShiftOptions' };
const CELL_TYPES = {
  string: 'string',
  boolean: 'boolean',
  time: 'Date',
  cell: 'InputValue<A>',
  sum: 'Arithmetic<InputValue<A>>',
};

/** A builder with a type parameter for each input, from which the compiler learns the columns that a call reads. */
function columnBuilder(declaration) {
  const { name, parameters, variadic, result } = declaration;
  const isOption = (p) => p.namedOnly || p.name in OPTION_TYPES;
  const constantType = (p) => (CONSTANT_TYPES[p.kind] ?? settingType(p)) + (p.mayVary ? ' | Expr' : '');
  const inputs = parameters.filter((p) => !isSetting(p));
  const letterOf = (p) => 'ABCDEF'[inputs.indexOf(p)];
  const isRest = (p) => variadic && p === parameters.at(-1);
  const generics = inputs.map((p) => {
    const bound = p.kind === 'time or text' ? 'ColumnInput | Date' : 'ColumnInput';
    if (isRest(p)) return `${letterOf(p)} extends readonly (${bound})[]`;
    return `${letterOf(p)} extends ${bound}${p.default === undefined ? '' : " = '*'"}`;
  });
  const read = inputs.map((p) =>
    isRest(p) ? `${letterOf(p)}[number]` : p.default === undefined ? letterOf(p) : `Exclude<${letterOf(p)}, '*'>`,
  );
  const list = parameters
    .filter((p) => !isOption(p))
    .map((p) => `${isRest(p) ? '...' : ''}${typed(p, letterOf(p) ?? constantType(p))}`);
  const options = parameters
    .filter(isOption)
    .map((p) => OPTION_TYPES[p.name] ?? `{ readonly ${typed(p, constantType(p))} }`);
  const last = options.length > 0 ? [`options?: ${options.join(' & ')}`] : [];
  const columns = read.length > 0 ? `InputColumns<${read.join(' | ')}>` : 'never';
  const signature = (given) =>
    `${generics.length > 0 ? `<${generics.join(', ')}>` : ''}(${[...given, ...last].join(', ')}) => Expr<${CELL_TYPES[result] ?? 'number'}, ${columns}>`;
  // The options may also come in the place of the optional arguments.
  const required = list.filter((argument) => !/^\w+\?/.test(argument));
  const type =
    last.length > 0 && required.length < list.length
      ? `(${signature(list)}) & (${signature(required)})`
      : signature(list);
  return `${comment(declaration)}\nexport const ${name}: ${type} = /* @__PURE__ */ builderOf('${name}');`;
}

function arrayCall(declaration) {
  const { name, parameters, outputs, givesFirst } = declaration;
  const [settings, inputs] = [true, false].map((kind) => parameters.filter((p) => isSetting(p) === kind));
  const column = inputs.filter(({ namedOnly }) => !namedOnly).length > 1 ? 'Numbers | number' : 'Numbers';
  const list = listOf(
    declaration,
    (p) => (isSetting(p) ? settingType(p) : p.kind === 'any' ? KEYS : column),
    [isTimeSeries(declaration) && GAPS, !outputs && OUT].filter(Boolean).join(' & '),
  );
  const binary = partsOf(declaration).every(fitsSeriesBinary) ? 'seriesBinary' : 'arraysBinary';
  const row = inputs.map((p) => `${p.name}: Cell`).join(', ');
  const pushed = outputs && !givesFirst ? fieldsOf(declaration, 'number') : 'number';
  const result = [(!outputs || givesFirst) && 'Float64Array', outputs && fieldsOf(declaration, 'Float64Array')];
  const needs = new Set(partsOf(declaration).map((part) => `declared.${makers.get(part)}`));
  const stream = `\n  /** The same function, fed one row at a time. */\n  stream(${listOf({ parameters: settings }, settingType, GAPS)}): Stream<[${row}], ${pushed}>;`;
  const alias = ALIASES[name] ? `\nexport { ${ALIASES[name]} as ${camelName(name)} };` : '';
  const type = `{\n  ${comment(declaration)}\n  (${list}): ${result.filter(Boolean).join(' & ')};${streams(declaration) ? stream : ''}\n}`;
  return `${comment(declaration)}\nexport const ${ALIASES[name] ?? camelName(name)}: ${type} = /* @__PURE__ */ arrayFunction('${name}', [${[...needs].join(', ')}], ${binary});${alias}`;
}

export const builders = `import { buildCall, type CallOptions, type Input } from '../expr/builder.js';
import type { Expr } from '../expr/expr.js';
import { BUILT_INS } from '../functions/built-ins.js';

const builderOf = <T>(name: string) => (...args: unknown[]) => buildCall(BUILT_INS.require(name), args) as T;

${declarations.filter(takesNumbers).map(builder).join('\n\n')}
`;

export const columnBuilders = `import { buildExactCall, type ColumnInput, type NullOptions, type ShiftOptions, type ZoneOptions } from '../expr/builder.js';
import type { Declaration } from '../expr/declaration.js';
import type { Expr } from '../expr/expr.js';
import type { Arithmetic, InputColumns, InputValue } from '../expr/typing.js';
import { BUILT_INS } from '../functions/built-ins.js';

const builderOf = (name: string) => (...args: readonly unknown[]) => buildExactCall(BUILT_INS.find({ name, exact: true }) as Declaration, args) as never;

${declarations
  .filter((declaration) => takesColumns(declaration) && !isMethod(declaration))
  .map(columnBuilder)
  .join('\n\n')}
`;

export const arrays = `import { arrayFunction } from '../api/arrays/array-function.js';
import type { Cell, Numbers } from '../api/arrays/doubles.js';
import type { Stream } from '../api/arrays/stream.js';
import { arraysBinary, seriesBinary } from './binary-subsets.js';
import * as declared from './declarations/index.js';

${declarations.filter(takesArrays).map(arrayCall).join('\n\n')}
`;
