import { QuantframeError } from '../../errors/error.js';

/** Anything up to a semicolon that is not in a string or a quoted name. */
const STATEMENT = /(?:'[^']*'|"[^"]*"|`[^`]*`|[^;])+/g;
const NAMED = /^\s*(?:`([^`]+)`|([\p{L}_][\p{L}\p{N}_]*))\s*=(?!=)(.*)$/su;

function unique(entries: readonly (readonly [string, string])[]): Record<string, string> {
  const repeat = entries.find(([name], i) => entries.findIndex(([other]) => other === name) < i);
  if (!repeat) return Object.fromEntries(entries);
  throw new QuantframeError('BAD_ARGUMENT', `Two formulas are named ${repeat[0]}.`);
}

function statementsOf(text: string): { name?: string; formula: string }[] {
  const statements = (text.match(STATEMENT) ?? []).filter((statement) => statement.trim() !== '');
  return statements.map((statement) => {
    const [, quoted, plain, formula = statement] = NAMED.exec(statement) ?? [];
    return { name: quoted ?? plain, formula: formula.trim() };
  });
}

/** The formulas of `a = RSI(Close); ROC(Close)`. One without a name is called `value` if alone, or else by its text. */
export function parseFormulas(text: string): Record<string, string> {
  const statements = statementsOf(text);
  if (statements.length === 0) throw new QuantframeError('BAD_ARGUMENT', 'The formula is empty.');
  return unique(statements.map(({ name, formula }) => [name ?? (statements.length > 1 ? formula : 'value'), formula]));
}

/** The derived columns of each --let. */
export function parseDerived(texts: readonly string[] = []): Record<string, string> {
  return unique(
    texts.flatMap(statementsOf).map(({ name, formula }) => {
      if (name !== undefined) return [name, formula];
      throw new QuantframeError(
        'BAD_ARGUMENT',
        `--let takes a name and a formula, as in 'Price = Close * 2', not '${formula}'.`,
      );
    }),
  );
}

/** The keys of each --by: columns, or formulas with or without names. */
export function parseKeys(texts: readonly string[] | undefined): Record<string, string> | undefined {
  return texts && unique(texts.flatMap(statementsOf).map(({ name, formula }) => [name ?? formula, formula]));
}
