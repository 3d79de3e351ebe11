// A bundler keeps or drops a list of declarations whole. So that one array function need not carry all the others,
// this copies each module of declarations to src/generated/declarations with a function for each item of its lists.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { parseAst } from 'rolldown/parseAst';
import { evaluated } from './declarations.mjs';

const FOLDER = 'src/generated/declarations';

const statementsOf = (text) => parseAst(text, { lang: 'ts' }).body;
const importedPath = (file, { source }) => join(dirname(file), source.value);

/** A statement as it is in the copy of a file. */
function copied(file, text, statement) {
  const textOf = ({ start, end }) => text.slice(start, end);
  if (statement.type === 'ImportDeclaration') {
    return textOf(statement).replace(statement.source.value, relative(FOLDER, importedPath(file, statement)));
  }
  const { id, init } = statement.declaration?.declarations?.[0] ?? {};
  if (!id || !textOf(id).endsWith('readonly Declaration[]')) return textOf(statement);
  const items = init.type === 'ArrayExpression' ? init.elements.map(textOf) : [`...${textOf(init)}`];
  return items.map((item, i) => `export const ${id.name}_${i} = (): Declaration[] => [${item}];`).join('\n');
}

/** Writes the copies, and an index of them. Gives the export that makes each declaration, by its name. */
export async function splitDeclarations(root) {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  const index = statementsOf(readFileSync(root, 'utf8'))
    .filter(({ type, importKind }) => type === 'ImportDeclaration' && importKind !== 'type')
    .map((statement) => {
      const file = importedPath(root, statement).replace(/js$/, 'ts');
      const text = readFileSync(file, 'utf8');
      const statements = statementsOf(text).map((statement) => copied(file, text, statement));
      writeFileSync(join(FOLDER, basename(file)), `${statements.join('\n')}\n`);
      return `export * from './${basename(statement.source.value)}';\n`;
    });
  writeFileSync(join(FOLDER, 'index.ts'), index.join(''));
  const makers = Object.entries(await evaluated(`export * from './${FOLDER}/index.js';`));
  const items = makers.filter(([key]) => /_\d+$/.test(key));
  return new Map(items.flatMap(([key, make]) => make().map(({ name }) => [name, key])));
}
