import { autocompletion, type Completion, snippet } from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { NAME } from './language';
import { openBrackets } from './signature';
import type { Vocabulary } from './types';

/** A column's name as a formula spells it. */
export const quoted = (name: string): string =>
  name.match(NAME)?.[0] === name ? name : `\`${name.replaceAll('`', '``')}\``;

/** Formulas ignore letter case, but CodeMirror's ranking would put it before the boost that columns have. */
const inAnyCase = (option: Completion): Completion => ({
  ...option,
  label: option.label.toLowerCase(),
  displayLabel: option.label,
});
const getMatch = (_: Completion, matched: readonly number[] = []) => matched;

/** Completes columns, functions, their options and their outputs. A function gets its brackets, unless the text already has them. */
export function completion(vocabulary: () => Vocabulary): Extension {
  return autocompletion({
    icons: false,
    override: [
      (context) => {
        const word = context.matchBefore(/[A-Za-z_]\w*/);
        if (context.tokenBefore(['string', 'number'])) return null;
        const { columns, functions } = vocabulary();
        const field = context.matchBefore(/\)\.\w*/);
        if (field) {
          const call = openBrackets(context.state.sliceDoc(0, field.from)).at(-1);
          const outputs = functions.find(({ name }) => name === call?.name)?.outputs ?? [];
          const options = outputs.map((label, i) => ({ label, detail: ' output', boost: -i }));
          return { from: field.from + 2, options, validFor: /^\w*$/ };
        }
        if (!word && !context.explicit) return null;
        const bracketed = context.state.sliceDoc(context.pos, context.pos + 1) === '(';
        const before = context.state.sliceDoc(0, word?.from ?? context.pos);
        const open = /,\s*$/.test(before) ? openBrackets(before).at(-1) : undefined;
        const named = functions.find(({ name }) => name === open?.name)?.options ?? [];
        const options: Completion[] = [
          ...named.map((label) => ({ label, apply: `${label} = `, detail: ' option', boost: 40 })),
          ...columns.map((label) => ({ label, apply: quoted(label), detail: ' column', boost: 50 })),
          ...functions.map(({ name, signature, description }) => ({
            label: name,
            detail: signature.slice(name.length),
            info: description,
            apply: bracketed ? name : snippet(`${name}(#{})`),
          })),
        ];
        return { from: word?.from ?? context.pos, options: options.map(inAnyCase), getMatch, validFor: /^\w*$/ };
      },
    ],
  });
}
