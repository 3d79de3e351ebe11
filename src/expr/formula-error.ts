import { QuantframeError } from '../errors/error.js';
import type { Span } from './syntax.js';

const CONTEXT = 40;

/** The line around a span, with marks under it. */
function excerpt({ text, start, end }: Span): string {
  const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  const lineEnd = `${text}\n`.indexOf('\n', start);
  const from = Math.max(lineStart, start - CONTEXT);
  const marked = Math.min(end, lineEnd, start + 2 * CONTEXT);
  const to = Math.min(lineEnd, marked + CONTEXT);
  const before = from > lineStart ? '…' : '';
  const line = `${before}${text.slice(from, to).replace(/\p{Cc}/gu, ' ')}${to < lineEnd ? '…' : ''}`;
  return `\n  ${line}\n  ${' '.repeat(before.length + start - from)}${'^'.repeat(Math.max(1, marked - start))}`;
}

/** A mistake in a formula. The message quotes the place, if the formula was given as text. */
export class FormulaError extends QuantframeError {
  override name = 'FormulaError';
  /** The message without the quotation, for an editor that marks the place itself. */
  readonly problem: string;
  readonly span: Span | undefined;

  constructor(code: string, problem: string, span?: Span) {
    super(code, span ? problem + excerpt(span) : problem);
    this.problem = problem;
    this.span = span;
  }
}
