// A spreadsheet would run some text as a formula. OWASP's "CSV Injection" gives the list, and the apostrophe that
// prevents it. Text that has such apostrophes already gets one more, so that reading can always take one off.

const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** Text as it is safe to write. */
export function withGuard(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

/** The reverse of `withGuard`. */
export function withoutGuard(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}
