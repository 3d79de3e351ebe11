import type { Signal } from '@preact/signals';
import { useRef, useState } from 'preact/hooks';
import { Chips } from '../chips';
import { Editor } from './editor';
import type { Problem, Vocabulary } from './types';

/** How long typing must pause before a formula runs. */
export const PAUSE_MS = 250;

interface Props {
  /** It is shown above the editor. */
  readonly label?: string;
  readonly formula: Signal<string>;
  readonly examples: Readonly<Record<string, string>>;
  readonly problem: Problem | undefined;
  readonly vocabulary: Vocabulary | undefined;
}

/** An editor with examples under it. What is typed becomes the formula after a pause, or on Enter. */
export function FormulaField({ label, formula, examples, problem, vocabulary }: Props) {
  const [draft, setDraft] = useState<string>();
  const timer = useRef(0);
  const accept = (text: string) => {
    clearTimeout(timer.current);
    formula.value = text;
    setDraft(undefined);
  };
  const edit = (text: string) => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => accept(text), PAUSE_MS);
    setDraft(text);
  };
  const text = draft ?? formula.value;
  return (
    <div class="writing">
      {label && <h2>{label}</h2>}
      <Editor
        label={label}
        placeholder={`Type a formula, such as ${Object.values(examples)[0]}`}
        text={text}
        problem={problem}
        vocabulary={vocabulary ?? { functions: [], columns: [] }}
        onChange={edit}
        onSubmit={accept}
      />
      <Chips examples={examples} text={text} onChoose={accept} />
    </div>
  );
}
