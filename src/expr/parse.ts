import type { Value } from '../data/data-type.js';
import { FormulaError } from './formula-error.js';
import { MAX_DEPTH } from './limits.js';
import { COMPARISON, CONDITIONAL, PRECEDENCE, PREFIX } from './operators.js';
import { type CallNode, callNode, childrenOf, type Span, type SyntaxNode } from './syntax.js';
import { type Token, tokenize } from './tokens.js';

/** Words that are values, in any letter case. A column of such a name needs backticks. */
export const KEYWORDS: ReadonlyMap<string, Value> = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

const SPELLED_OUT: ReadonlyMap<string, string> = new Map([
  ['=', 'Write == to compare.'],
  ['and', 'Write && for "and".'],
  ['or', 'Write || for "or".'],
]);

/** Precedence climbing over the tokens of one formula. */
class Parser {
  readonly #tokens: Token[];
  readonly #heights = new Map<SyntaxNode, number>();
  #position = 0;
  #depth = 0;

  constructor(text: string) {
    this.#tokens = tokenize(text);
  }

  expression(loosest = CONDITIONAL): SyntaxNode {
    const first = this.#peek();
    if (++this.#depth > MAX_DEPTH) throw tooDeep(first);
    let left = this.#operand();
    for (let compared = false; ; ) {
      const token = this.#peek();
      const level = token.kind === 'symbol' ? (PRECEDENCE.get(token.value) ?? 0) : 0;
      if (level < loosest) break;
      if (level === COMPARISON && compared) {
        throw new FormulaError('SYNTAX', 'Comparisons do not chain. Write a < b && b < c.', token);
      }
      compared = level === COMPARISON;
      this.#position++;
      if (token.value === '*' && this.#accept('*')) {
        throw new FormulaError('SYNTAX', 'Write ^ for a power, as in x ^ 2.', this.#since(token));
      }
      const right = this.expression(token.value === '^' ? level : level + 1);
      left = this.#measured(callNode(token.value, [left, right], this.#since(first)));
    }
    if (loosest === CONDITIONAL && this.#accept('?')) {
      const then = this.expression();
      this.expect(':', 'a : and the value for when the condition is false');
      left = this.#measured(callNode('?:', [left, then, this.expression()], this.#since(first)));
    }
    this.#depth--;
    return left;
  }

  /** Takes a symbol, or the end of the formula if `symbol` is empty. */
  expect(symbol: string, wanted: string): void {
    const token = this.#peek();
    if (symbol === '' ? token.kind === 'end' : this.#accept(symbol)) return;
    const afterName = token.kind === 'name' && this.#peek(-1).kind === 'name';
    const spaced = afterName ? `A name with a space needs backticks: \`${this.#peek(-1).value} ${token.value}\`.` : '';
    throw unexpected(token, wanted, SPELLED_OUT.get(token.value.toLowerCase()) ?? spaced);
  }

  #operand(): SyntaxNode {
    const token = this.#tokens[this.#position++];
    const { kind, value } = token;
    const span = this.#since(token);
    if (kind === 'number' || kind === 'string') {
      return { kind: 'literal', value: kind === 'number' ? Number(value) : value, span };
    }
    if (kind === 'name' && this.#accept('(')) return this.#call(token);
    if ((kind === 'name' || kind === 'quoted') && this.#accept('.')) return this.#qualified(token);
    const keyword = kind === 'name' ? KEYWORDS.get(value.toLowerCase()) : undefined;
    if (keyword !== undefined) return { kind: 'literal', value: keyword, span };
    if (kind === 'name' || kind === 'quoted') return { kind: 'name', name: value, span };
    if (value === '+') return this.expression(PREFIX);
    if (value === '-' || value === '!') {
      return this.#measured(callNode(value === '-' ? 'unary-' : '!', [this.expression(PREFIX)], this.#since(token)));
    }
    if (value === '[') {
      const items: SyntaxNode[] = [];
      this.#separated(']', () => items.push(this.expression()));
      return this.#measured({ kind: 'list', items, span: this.#since(token) });
    }
    if (value !== '(') throw unexpected(token, 'a number, a column or a call');
    const inner = this.expression();
    this.expect(')', 'a closing )');
    return inner;
  }

  /** A column with its frame is one name, with a dot in it. */
  #qualified(frame: Token): SyntaxNode {
    const column = this.#tokens[this.#position++];
    if (column.kind !== 'name' && column.kind !== 'quoted') throw unexpected(column, `a column of ${frame.value}`);
    return { kind: 'name', name: `${frame.value}.${column.value}`, span: this.#since(frame) };
  }

  #call(name: Token): CallNode {
    const args: SyntaxNode[] = [];
    const named: [string, SyntaxNode][] = [];
    this.#separated(')', () => {
      const first = this.#peek();
      if (first.kind === 'name' && this.#peek(1).kind === 'symbol' && this.#peek(1).value === '=') {
        this.#position += 2;
        named.push([first.value, this.expression()]);
        return;
      }
      args.push(this.expression());
      if (named.length === 0 || args.at(-1)?.kind === 'list') return;
      const problem = `This argument needs a name, since it follows ${named[0][0]} = …. To compare, write ==.`;
      throw new FormulaError('SYNTAX', problem, this.#since(first));
    });
    const output = this.#accept('.') && { output: this.#output(name) };
    return this.#measured({ kind: 'call', name: name.value, args, named, ...output, span: this.#since(name) });
  }

  #output(callee: Token): string {
    const token = this.#tokens[this.#position++];
    if (token.kind !== 'name') throw unexpected(token, `an output of ${callee.value}`);
    return token.value;
  }

  #separated(closer: string, item: () => void): void {
    do {
      if (this.#accept(closer)) return;
      item();
    } while (this.#accept(','));
    this.expect(closer, `a comma or a closing ${closer}`);
  }

  /** A chain of operators makes a tall tree without any nesting in the text. */
  #measured<N extends SyntaxNode>(node: N): N {
    const height = 1 + childrenOf(node).reduce((most, child) => Math.max(most, this.#heights.get(child) ?? 0), 0);
    if (height > MAX_DEPTH) throw tooDeep(this.#peek(-1));
    this.#heights.set(node, height);
    return node;
  }

  #peek(ahead = 0): Token {
    return this.#tokens[this.#position + ahead];
  }

  #accept(symbol: string): boolean {
    const found = this.#peek().kind === 'symbol' && this.#peek().value === symbol;
    if (found) this.#position++;
    return found;
  }

  #since({ text, start }: Span): Span {
    return { text, start, end: this.#peek(-1).end };
  }
}

function unexpected(token: Token, wanted: string, hint = ''): FormulaError {
  const found =
    token.kind === 'end' ? 'the formula ends' : `found ${token.text.slice(token.start, token.end).slice(0, 40)}`;
  return new FormulaError('SYNTAX', `Expected ${wanted}, but ${found}. ${hint}`.trim(), token);
}

/** The error for a tree of more than MAX_DEPTH levels. */
export function tooDeep(span?: Span): FormulaError {
  return new FormulaError('TOO_LARGE', `The formula is more than ${MAX_DEPTH} operations deep.`, span);
}

/** The tree of a formula. Only its syntax is checked here. */
export function parse(text: string): SyntaxNode {
  const parser = new Parser(text);
  const node = parser.expression();
  parser.expect('', 'an operator or the end of the formula');
  return node;
}

/** The two sides of `NAME(x, n = 20) = formula`, or of `name = formula`. */
export function parseDefinition(text: string): { head: SyntaxNode; body: SyntaxNode } {
  const parser = new Parser(text);
  const head = parser.expression();
  parser.expect('=', 'an = and a formula, as in MOMENTUM(x, n = 20) = x / LAG(x, n) - 1');
  const body = parser.expression();
  parser.expect('', 'an operator or the end of the formula');
  return { head, body };
}
