interface Props {
  readonly examples: Readonly<Record<string, string>>;
  readonly text: string;
  readonly onChoose: (text: string) => void;
}

/** A button for each named example. The one that equals `text` is pressed. */
export function Chips({ examples, text, onChoose }: Props) {
  return (
    <div class="chips">
      {Object.entries(examples).map(([name, example]) => (
        <button key={name} type="button" aria-pressed={example === text} onClick={() => onChoose(example)}>
          {name}
        </button>
      ))}
    </div>
  );
}
