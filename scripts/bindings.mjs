// Writes the TypeScript side of the WebAssembly interface from the AssemblyScript compiler's view of assembly/: each
// exported function, and each constant, enumeration and class whose doc comment has the tag `@host`.
import {
  ClassDeclaration,
  CommonFlags,
  EnumDeclaration,
  FunctionDeclaration,
  SourceKind,
  VariableStatement,
} from 'assemblyscript';

const ROW_SIGNATURE = /^out: usize, a: usize, _?b: usize, _?c: usize, count: i32$/;

const textOf = ({ range }) => range.toString();
const lowerFirst = (name) => name[0].toLowerCase() + name.slice(1);
const constantCase = (name) => name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toUpperCase();
const typeOf = (type) => ({ void: 'void', bool: 'boolean', i64: 'bigint', u64: 'bigint' })[textOf(type)] ?? 'number';
const unionOf = (functions) => functions.map(({ name }) => `'${name.text}'`).join(' | ');
const signatureOf = ({ signature }) => signature.parameters.map((p) => `${p.name.text}: ${textOf(p.type)}`).join(', ');

/** The doc comment before a declaration, with its line break, or nothing. */
function commentOf({ range }) {
  const before = range.source.text.slice(0, range.start);
  const last = before.slice(before.lastIndexOf('/**'));
  return /^\/\*\*(?:(?!\*\/).)*\*\/\n(?=(?:@\w+\s|export\s)*$)/s.exec(last)?.[0] ?? '';
}

function method(declaration) {
  const { parameters, returnType } = declaration.signature;
  const list = parameters.map(({ name, type }) => `${name.text}: ${typeOf(type)}`).join(', ');
  // JavaScript sees a bool that comes back as an integer.
  const result = textOf(returnType) === 'bool' ? '0 | 1' : typeOf(returnType);
  return `${commentOf(declaration)}${declaration.name.text}(${list}): ${result};`;
}

function constants({ declarations }) {
  return declarations.map(({ name, initializer }) => `export const ${name.text} = ${textOf(initializer)};`).join('\n');
}

function enumeration({ name, values }) {
  let next = 0;
  const members = values.map((member) => {
    if (member.initializer) next = Number(textOf(member.initializer));
    return `${lowerFirst(member.name.text)}: ${next++}`;
  });
  return `export const ${constantCase(name.text)} = { ${members.join(', ')} } as const;`;
}

/** The byte offset of each field, and the size of the whole. */
function layout(declaration, program) {
  const resolved = program.resolver.resolveClass(program.getElementByDeclaration(declaration), null);
  const fields = [...resolved.members.values()].filter((member) => member.isField);
  const offsets = fields.map(({ name, instance }) => `${name}: ${instance.memoryOffset}`);
  const name = constantCase(declaration.name.text);
  return `export const ${name} = { ${offsets.join(', ')} } as const;\nexport const ${name}_BYTES = ${resolved.nextMemoryOffset};`;
}

function hostDeclaration(statement, program) {
  if (statement instanceof VariableStatement) return constants(statement);
  if (statement instanceof EnumDeclaration) return enumeration(statement);
  if (statement instanceof ClassDeclaration) return layout(statement, program);
  throw new Error(`Only a constant, an enumeration or a class can be tagged @host: ${textOf(statement)}`);
}

/** The source of src/generated/bindings.ts, for a program that has been compiled. */
export function bindingsOf(program) {
  const sources = program.sources.filter(({ isLibrary }) => !isLibrary);
  const functions = sources
    .filter(({ sourceKind }) => sourceKind === SourceKind.UserEntry)
    .flatMap(({ statements }) => statements)
    .filter((statement) => statement instanceof FunctionDeclaration && statement.is(CommonFlags.Export));
  const names = functions.map(({ name }) => name.text);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new Error(`Two files in assembly/ export a function named ${repeated}.`);
  const tagged = sources.flatMap(({ statements }) => statements).filter((s) => commentOf(s).includes('@host'));

  return `/** The exports of the binary. A number is an address, a count or a double, as assembly/ declares it. */
export interface Kernels {
${functions.map(method).join('\n')}
}

/** The kernels that map up to three columns to one, row by row. */
export type RowKernel = ${unionOf(functions.filter((f) => ROW_SIGNATURE.test(signatureOf(f))))};

/** The kernels that take a \`Call\`: they run along each series, or across each time. */
export type GroupKernel = ${unionOf(functions.filter((f) => /^\w+: Call$/.test(signatureOf(f)) && !['enter', 'leave'].includes(f.name.text)))};

${tagged.map((statement) => commentOf(statement) + hostDeclaration(statement, program)).join('\n\n')}
`;
}
