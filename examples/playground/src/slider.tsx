interface Props {
  readonly label: string;
  readonly shown: string;
  readonly min: number;
  readonly max: number;
  readonly value: number;
  readonly onChange: (value: number) => void;
}

/** The whole numbers from `min` to `max`. */
export const wholeNumbers = (min: number, max: number): number[] =>
  Array.from({ length: max - min + 1 }, (_, i) => min + i);

/** A whole number within a range, with its value in words. */
export function Slider({ label, shown, onChange, ...range }: Props) {
  return (
    <label class="field">
      <span>
        {label} <b>{shown}</b>
      </span>
      <input type="range" {...range} onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)} />
    </label>
  );
}
