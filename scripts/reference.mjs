// Writes docs/functions.md from the declarations. With --check, it fails if the page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { ALIASES, camelName, declarations, signatureOf, takesArrays } from './declarations.mjs';

const PAGE = 'docs/functions.md';
const averageTypes = declarations.find(({ name }) => name === 'MA').parameters.at(-1).choices;
const INTRODUCTIONS = {
  'Moving averages': `A \`matype\`, or any other type of average, is TA-Lib's number or a name: ${averageTypes.map((name, i) => `${i} \`'${name}'\``).join(', ')}.`,
  Text: 'Text and time functions work in every formula, and have camel-case builders. In text, letter case is ignored.',
  'Dates and times':
    "A timestamp is read in the `zone` given, or else in its column's, or else in UTC. A date has no zone. See [times](dataframe.md#times).",
  Aggregates:
    "These are builders for a [DataFrame](dataframe.md)'s `agg` and windows, and leave out missing values. A formula's text cannot name them: there `SUM(x, n)` is a moving sum.",
  'Window functions': "These are builders for a DataFrame's [windows](dataframe.md#windows), with Spark's meanings.",
};
const code = (text) => (text ? `\`${text.replaceAll('|', '\\|')}\`` : '');

function rangeOf({ name, kind, min, max, choices, numbered }) {
  if (numbered || min === -Infinity) return '';
  if (kind === 'choice') return `${name} is ${choices.map((word) => `'${word}'`).join(' or ')}`;
  if (kind === 'integer') return max <= 10_000 ? `${min} ≤ ${name} ≤ ${max}` : min > 1 && `${name} ≥ ${min}`;
  return kind === 'number' && (max < Infinity ? `${min} ≤ ${name} ≤ ${max}` : `${name} ≥ ${min}`);
}

const COLUMNS = {
  Function: (declaration) => code(signatureOf(declaration)),
  Meaning({ description, parameters, outputs }) {
    const ranges = parameters.map(rangeOf).filter(Boolean).join('; ');
    const fields = outputs ? ` Outputs: ${outputs.map(code).join(', ')}.` : '';
    return `${description}${fields}${ranges && ` (${ranges})`}`;
  },
  Example: ({ example }) => code(example),
  'On arrays': (declaration) =>
    takesArrays(declaration) ? code(ALIASES[declaration.name] ?? camelName(declaration.name)) : '',
};

const categories = [...new Set(declarations.map(({ category }) => category))];
const contents = categories.map((category) => `[${category}](#${category.toLowerCase().replaceAll(' ', '-')})`);

const sections = categories.map((category) => {
  const members = declarations.filter((declaration) => declaration.category === category);
  const titles = Object.keys(COLUMNS).filter((title) => members.some(COLUMNS[title]));
  const rows = members.map((declaration) => `| ${titles.map((title) => COLUMNS[title](declaration)).join(' | ')} |`);
  const table = [`| ${titles.join(' | ')} |`, `${'|---'.repeat(titles.length)}|`, ...rows].join('\n');
  return `${[`## ${category}`, INTRODUCTIONS[category], table].filter(Boolean).join('\n\n')}\n`;
});

const page = `# Functions

<!-- Generated from src/functions by \`npm run reference\`. -->

[Formulas](formulas.md) has the rules that all of these follow. A period is a whole number of rows, up to 1,000,000.
\`by\`, \`where\`, \`ties\` and \`minPeriods\` are given by name, and every time-series function also takes
[\`gaps = 'skip'\`](formulas.md#gaps). "On arrays" is the function's name in [quantframe/arrays](arrays.md).
One of [several outputs](formulas.md#several-outputs) is chosen by its name: \`BBANDS(Close).lowerband\`. To search
this list, run \`quantframe functions keltner\`.

${contents.join(' ·\n')}

${sections.join('\n')}`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) throw new Error(`${PAGE} is out of date. Run npm run reference.`);
