import { FormulaError } from './formula-error.js';
import { MAX_LENGTH } from './limits.js';
import type { Span } from './syntax.js';

/** One word of a formula. `value` is its text without quotes. */
export interface Token extends Span {
  readonly kind: 'number' | 'string' | 'name' | 'quoted' | 'symbol' | 'end';
  readonly value: string;
}

/** A name that needs no backticks. */
export const PLAIN_NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u;

const WORD =
  /\s*(?:((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|([\p{L}_][\p{L}\p{M}\p{N}_]*)|(\|\||&&|[=!<>]=|[-+*/%^<>!?:=,.()[\]])|(\S)|$)/uy;
const HINTS: Record<string, string> = {
  '&': 'Write && for "and".',
  '|': 'Write || for "or".',
  $: 'Write a column without it: Close.',
};

/** Reads up to the closing quote. A doubled quote stands for itself. */
function readQuoted(text: string, start: number): Token {
  const quote = text[start];
  let close = text.indexOf(quote, start + 1);
  while (close >= 0 && text[close + 1] === quote) close = text.indexOf(quote, close + 2);
  if (close < 0) throw new FormulaError('SYNTAX', `This ${quote} is never closed.`, { text, start, end: text.length });
  const value = text.slice(start + 1, close).replaceAll(quote + quote, quote);
  return { kind: quote === '`' ? 'quoted' : 'string', value, text, start, end: close + 1 };
}

/** The words of a formula, closed by one of kind `end`. */
export function tokenize(text: string): Token[] {
  if (text.length > MAX_LENGTH) {
    throw new FormulaError('TOO_LARGE', `The formula has ${text.length} characters. The limit is ${MAX_LENGTH}.`);
  }
  const tokens: Token[] = [];
  while (tokens.at(-1)?.kind !== 'end') {
    WORD.lastIndex = tokens.at(-1)?.end ?? 0;
    const [, number, name, symbol, other] = WORD.exec(text) ?? [];
    const value = number ?? name ?? symbol ?? other ?? '';
    const span = { text, start: WORD.lastIndex - value.length, end: WORD.lastIndex };
    if (other && !'\'"`'.includes(other)) {
      const hint = HINTS[other] ?? "Quote text as 'IBM', and a column with an unusual name as `Adj Close`.";
      throw new FormulaError('SYNTAX', `${JSON.stringify(other)} has no meaning here. ${hint}`, span);
    }
    const kind = number ? 'number' : name ? 'name' : symbol ? 'symbol' : 'end';
    tokens.push(other ? readQuoted(text, span.start) : { kind, value, ...span });
  }
  return tokens;
}
