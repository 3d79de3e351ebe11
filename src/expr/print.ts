import type { Value } from '../data/data-type.js';
import { COMPARISON, CONDITIONAL, PRECEDENCE, PREFIX } from './operators.js';
import { KEYWORDS } from './parse.js';
import { mapChildren, type SyntaxNode } from './syntax.js';
import { PLAIN_NAME } from './tokens.js';

function quoted(text: string, quote: string): string {
  return quote + text.replaceAll(quote, quote + quote) + quote;
}

/** A column's name as a formula spells it. */
export function printName(name: string): string {
  const parts = name.split('.');
  const isPlain = parts.length <= 2 && parts.every((part) => PLAIN_NAME.test(part));
  return isPlain && !KEYWORDS.has(name.toLowerCase()) ? name : quoted(name, '`');
}

/** A value as a formula spells it. */
export function printValue(value: Value): string {
  if (typeof value === 'string') return quoted(value, "'");
  if (value instanceof Date) return quoted(value.toISOString(), "'");
  return Number.isNaN(value) ? 'null' : String(value).replace('Infinity', '1e999');
}

/** A formula's text, with only the parentheses that it needs where the surroundings bind at `context`. */
export function print(node: SyntaxNode, context = CONDITIONAL): string {
  const within = (level: number, text: string): string => (level < context ? `(${text})` : text);
  if (node.kind === 'name') return printName(node.name);
  if (node.kind === 'list') return `[${node.items.map((item) => print(item)).join(', ')}]`;
  if (node.kind === 'literal') {
    const text = printValue(node.value);
    return text.startsWith('-') ? within(PREFIX, text) : text;
  }
  const { name, args, named } = node;
  if (name === '?:') {
    return within(CONDITIONAL, `${print(args[0], CONDITIONAL + 1)} ? ${print(args[1])} : ${print(args[2])}`);
  }
  if (name === '!' || name === 'unary-') return within(PREFIX, name.slice(-1) + print(args[0], PREFIX));
  const level = PRECEDENCE.get(name);
  if (level === undefined) {
    const parts = [...args.map((arg) => print(arg)), ...named.map(([key, value]) => `${key} = ${print(value)}`)];
    return `${name}(${parts.join(', ')})${node.output ? `.${node.output}` : ''}`;
  }
  const left = print(args[0], name === '^' || level === COMPARISON ? level + 1 : level);
  return within(level, `${left} ${name} ${print(args[1], name === '^' ? level : level + 1)}`);
}

const MOST_PARTS = 200;

/** An expression as text, for names and messages. A tree built in a loop can be endless in print, so it is cut short. */
export function textOf(root: SyntaxNode): string {
  let parts = 0;
  const cut = (node: SyntaxNode): SyntaxNode => {
    if (++parts > MOST_PARTS) return { kind: 'name', name: '…' };
    return mapChildren(node.kind === 'list' ? { ...node, items: node.items.slice(0, MOST_PARTS) } : node, cut);
  };
  return print(cut(root));
}
