interface Props<T> {
  readonly label: string;
  readonly options: Readonly<Record<string, T>>;
  readonly value: T | undefined;
  readonly onChange: (value: T) => void;
  readonly disabled?: boolean;
}

/** One of a few values, as a row of radio buttons that look like tabs. */
export function Choice<T>({ label, options, value, onChange, disabled }: Props<T>) {
  return (
    <fieldset class="choice" aria-label={label} disabled={disabled}>
      {Object.entries(options).map(([name, option]) => (
        <label key={name}>
          <input type="radio" name={label} checked={option === value} onChange={() => onChange(option)} />
          {name}
        </label>
      ))}
    </fieldset>
  );
}
