// Writes docs/functions.md from the declarations. With --check, it fails if the page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { ALIASES, camelName, declarations, signatureOf, takesArrays } from './declarations.mjs';

const PAGE = 'docs/functions.md';
const code = (text) => (text ? `\`${text.replaceAll('|', '\\|')}\`` : '');

function rangeOf({ name, kind, min, max, choices }) {
  if (kind === 'choice') return `${name} is ${choices.map((word) => `'${word}'`).join(' or ')}`;
  if (kind === 'integer') return max < 1000 ? `${min} ≤ ${name} ≤ ${max}` : min > 1 && `${name} ≥ ${min}`;
  return kind === 'number' && (max < Infinity ? `${min} ≤ ${name} ≤ ${max}` : `${name} ≥ ${min}`);
}

function rowOf(declaration) {
  const { name, description, example, parameters } = declaration;
  const ranges = parameters.map(rangeOf).filter(Boolean).join('; ');
  const onArrays = takesArrays(declaration) ? (ALIASES[name] ?? camelName(name)) : '';
  return `| ${code(signatureOf(declaration))} | ${description}${ranges && ` (${ranges})`} | ${code(example)} | ${code(onArrays)} |`;
}

const sections = [...new Set(declarations.map(({ category }) => category))].map((category) => {
  const rows = declarations.filter((declaration) => declaration.category === category).map(rowOf);
  return `## ${category}\n\n| Function | Meaning | Example | On arrays |\n|---|---|---|---|\n${rows.join('\n')}\n`;
});

const page = `# Functions

<!-- Generated from src/functions by \`npm run reference\`. -->

[Formulas](formulas.md) has the rules that all of these follow. A period is a whole number of rows, up to 1,000,000.
\`by\`, \`where\` and \`ties\` are given by name. The last column is the function's name in [quantframe/arrays](arrays.md).

${sections.join('\n')}`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) throw new Error(`${PAGE} is out of date. Run npm run reference.`);
