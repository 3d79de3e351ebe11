import type { Table } from 'quantframe';
import { count, plural } from '../../format';
import { splitById } from './timelines';

/** Each id's newest value, as a number or as text. */
interface Values {
  readonly id: readonly string[];
  readonly value: readonly number[];
  readonly text: readonly (string | null)[];
}

/** Gives a function that says why ids have no newest value, as far as a formula's plan and its history tell. */
export function explainMissing(plan: string, history: Table): (newest: Values) => string | undefined {
  const needed = 1 + Number(/warm-up (\d+) rows[^\n]*$/.exec(plan)?.[1]);
  const lengths = new Map([...splitById(history)].map(([id, [start, end]]) => [id, end - start]));
  const longest = [...lengths.values()].reduce((a, b) => Math.max(a, b), 0);
  const needs = `The formula needs ${plural(needed, 'row')} of an id`;
  return ({ id, value, text }) => {
    const missing = id.filter((_, row) => Number.isNaN(value[row]) && typeof text[row] !== 'string');
    const short = missing.filter((one) => (lengths.get(one) ?? 0) < needed).length;
    if (short === id.length) return `${needs}, and the longest series has ${count(longest)}. Try a shorter window.`;
    if (short > 0) return `${needs}. That leaves ${count(short)} of ${plural(id.length, 'id')} without a value.`;
    if (missing.length < id.length) return undefined;
    return 'No id has a value on its newest row. The usual causes are LEAD, a gap in a window, and a division by zero.';
  };
}
