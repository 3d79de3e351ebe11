import { LanguageSupport, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { classHighlighter } from '@lezer/highlight';

/** A name that needs no backticks. */
export const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]*/u;

/** Enough to colour a formula. The library's parser is what checks it. */
const formulas = StreamLanguage.define({
  languageData: { closeBrackets: { brackets: ['(', '[', "'", '`'] } },
  token(stream) {
    if (stream.match(/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/i)) return 'number';
    if (stream.match(/^('[^']*'?|"[^"]*"?)/)) return 'string';
    if (stream.match(/^`[^`]*`?/)) return 'variableName';
    if (stream.match(NAME)) return stream.match(/^\s*\(/, false) ? 'keyword' : 'variableName';
    stream.next();
    return 'punctuation';
  },
});

/** Gives tokens the classes that editor.css colours. */
export const language = new LanguageSupport(formulas, syntaxHighlighting(classHighlighter));
