import { autocompletion, type Completion, snippet } from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { NAME } from './language';
import { openBrackets } from './signature';
import type { Vocabulary } from './types';

/** A column's name as a formula spells it. */
export const quoted = (name: string): string =>
  name.match(NAME)?.[0] === name ? name : `\`${name.replaceAll('`', '``')}\``;

/** Completes columns, functions and their outputs. A function gets its brackets, unless the text already has them. */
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
        const options: Completion[] = [
          ...columns.map((label) => ({ label, apply: quoted(label), detail: ' column', boost: 1 })),
          ...functions.map(({ name, signature, description }) => ({
            label: name,
            detail: signature.slice(name.length),
            info: description,
            apply: bracketed ? name : snippet(`${name}(#{})`),
          })),
        ];
        return { from: word?.from ?? context.pos, options, validFor: /^\w*$/ };
      },
    ],
  });
}
