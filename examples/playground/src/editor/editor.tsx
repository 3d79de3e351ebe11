import './editor.css';
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { completion, quoted } from './completion';
import { language } from './language';
import { type OpenCall, openCall, Signature } from './signature';
import type { Problem, Vocabulary } from './types';

const MOST_LISTED = 7;

interface Props {
  readonly label?: string;
  readonly placeholder?: string;
  readonly text: string;
  readonly problem: Problem | undefined;
  readonly vocabulary: Vocabulary;
  /** Called when the visitor edits the text. */
  readonly onChange: (text: string) => void;
  readonly onSubmit: (text: string) => void;
}

function createEditor(
  parent: HTMLElement,
  hintId: string,
  props: () => Props,
  onCall: (call: OpenCall | undefined) => void,
): EditorView {
  const submit = ({ state }: EditorView): boolean => {
    props().onSubmit(state.doc.toString());
    return true;
  };
  const keys = [
    { key: 'Tab', run: acceptCompletion },
    { key: 'Enter', run: submit },
  ];
  const listener = EditorView.updateListener.of(({ view, state, docChanged }) => {
    const text = state.doc.toString();
    if (docChanged && text !== props().text) props().onChange(text);
    onCall(view.hasFocus ? openCall(text.slice(0, state.selection.main.head)) : undefined);
  });
  const extensions = [
    [language, history(), closeBrackets(), bracketMatching(), EditorView.lineWrapping, listener],
    completion(() => props().vocabulary),
    keymap.of([...keys, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    placeholder(props().placeholder ?? 'Type a formula, such as RSI(Price, 14)'),
    EditorView.contentAttributes.of({ 'aria-label': props().label ?? 'Formula', 'aria-describedby': hintId }),
  ];
  return new EditorView({ parent, doc: props().text, extensions });
}

/** A mistake at the very end has no text of its own, so the last character is marked. */
function diagnosticOf({ formula, message, span = { start: 0, end: formula.length } }: Problem): Diagnostic {
  return { from: Math.max(0, Math.min(span.start, formula.length - 1)), to: span.end, severity: 'error', message };
}

/** A formula editor, above a line that gives the signature at the cursor, and any mistake. */
export function Editor(props: Props) {
  const { text, problem, vocabulary } = props;
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const current = useRef(props);
  const hintId = useId();
  const [call, setCall] = useState<OpenCall>();
  current.current = props;

  useLayoutEffect(() => {
    editor.current = createEditor(box.current as HTMLElement, hintId, () => current.current, setCall);
    return () => editor.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    if (view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);
  const mistake = problem?.formula === text ? problem : undefined;
  useEffect(() => {
    const view = editor.current as EditorView;
    view.dispatch(
      setDiagnostics(view.state, mistake?.formula === view.state.doc.toString() ? [diagnosticOf(mistake)] : []),
    );
  }, [mistake]);

  const help = vocabulary.functions.find(({ name }) => name === call?.name);
  const columns = vocabulary.columns.slice(0, MOST_LISTED + 1).map((name, i) => (i < MOST_LISTED ? quoted(name) : '…'));
  const advice = `Columns: ${columns.join(', ')} · Ctrl+Space lists them with ${vocabulary.functions.length} functions`;
  return (
    <>
      <div class="editor" ref={box} data-invalid={mistake !== undefined} />
      <p class="hint" id={hintId}>
        {help && call && <Signature help={help} call={call} />}
        <span class="mistake" role="alert">
          {mistake?.message}
        </span>
        {!mistake && vocabulary.columns.length > 0 && <span class="muted">{help?.description ?? advice}</span>}
      </p>
    </>
  );
}
