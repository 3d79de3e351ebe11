const MISSING = new RegExp(
  `^(${[
    '|-+|[–—.?]|\\.\\.|\\\\N',
    'n[./]?[ad]\\.?|-?nan|nat|null|none|nil|<na>|missing|undefined|k\\.a\\.',
    // Excel's errors, and Bloomberg's, which all begin like the first of them.
    '#N/A.*|#NV|#(DIV/0|VALUE|REF|NUM|NULL|WERT)!|#NAME\\?',
  ].join('|')})$`,
  'i',
);

/** Whether a cell, in a column that is not text, stands for no value. */
export function isMissingText(text: string): boolean {
  return text === '' || MISSING.test(text.trim());
}
