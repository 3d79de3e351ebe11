import type { Command } from 'commander';
import { type Declaration, signatureOf, wantedBy } from '../expr/declaration.js';
import { FunctionRegistry } from '../expr/registry.js';
import { DECLARATIONS } from '../functions/built-ins.js';
import { printable } from './failure.js';
import { repeated } from './flags.js';
import { bindFunctionFiles } from './function-file.js';
import { writeTo } from './output/destination.js';

const MOST_WIDTH = 100;
const NAME_WIDTH = 21;

type Wrap = (text: string, indent: number) => string;

/** A built-in formula, with its terms. */
function definitionOf(body: Declaration['body']): string | undefined {
  if (body.kind !== 'formula' || typeof body.formula !== 'string') return undefined;
  const terms = Object.entries(body.terms ?? {}).map(([name, formula]) => `  ${name} = ${formula}`);
  return [`Defined as: ${body.formula}`, ...terms].map((line) => line.replaceAll(/\n\s+/g, ' ')).join('\n');
}

/** Whether all of a search's words are in what is said of a function. Spaces and punctuation there do not count. */
function matches({ name, category, description, keywords = '', outputs = [] }: Declaration, search: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}%]+/gu) ?? [];
  const said = wordsOf(`${name} ${category} ${description} ${keywords} ${outputs.join(' ')}`);
  const tails = said.map((_, first) => said.slice(first).join(''));
  return wordsOf(search).every(
    (word) => name.toLowerCase().includes(word) || tails.some((tail) => tail.startsWith(word)),
  );
}

function describe(declaration: Declaration, wrap: Wrap): string {
  const { description, parameters, outputs, body, example } = declaration;
  const width = Math.max(...parameters.map(({ name }) => name.length));
  const lines = parameters.map(
    (p) => `  ${p.name.padEnd(width)}  ${wantedBy(p)}${p.namedOnly ? ', given by name' : ''}`,
  );
  const parts = [
    signatureOf(declaration),
    wrap(description, 0),
    lines.join('\n'),
    outputs && wrap(`Outputs: ${outputs.map((output) => `.${output}`).join(' ')}. The bare call gives the first.`, 0),
    definitionOf(body),
    example && `Example: ${example}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

function list(declarations: readonly Declaration[], wrap: Wrap): string {
  const entry = ({ name, description }: Declaration): string =>
    `  ${`${name} `.padEnd(NAME_WIDTH)}${wrap(description.replace(/(?<=\.) [A-Z].*/s, ''), NAME_WIDTH + 2)}`;
  const categories = [...new Set(declarations.map(({ category }) => category))];
  const sections = categories.map((title) =>
    [title, ...declarations.filter(({ category }) => category === title).map(entry)].join('\n'),
  );
  return [...sections, "For one function's arguments: quantframe functions NAME"].join('\n\n');
}

/** Defines `quantframe functions`. */
export function define(command: Command): void {
  command
    .description('list the functions of formulas, or describe one')
    .argument('[words...]', 'a function, or words to search for')
    .option('--functions <file>', 'include your own functions', repeated)
    .action(async (words: string[], flags: { functions?: string[] }) => {
      const registry = new FunctionRegistry(DECLARATIONS);
      await bindFunctionFiles(registry, flags.functions);
      const width = Math.max(60, Math.min(process.stdout.columns || 80, MOST_WIDTH));
      const wrap: Wrap = (text, indent) =>
        command
          .createHelp()
          .boxWrap(text, width - indent)
          .replaceAll('\n', `\n${' '.repeat(indent)}`);
      const name = words.length > 0 ? words.join(' ') : undefined;
      const found = registry.list().filter((one) => matches(one, name ?? ''));
      const single = name !== undefined && (registry.lookup(name) || found.length === 0);
      await writeTo(undefined, [`${printable(single ? describe(registry.require(name), wrap) : list(found, wrap))}\n`]);
    });
}
