import { duration } from './format';

interface Props {
  /** What was timed, and its milliseconds. */
  readonly figures: readonly (readonly [string, number | undefined])[];
  readonly busy: boolean;
}

/** How long some queries took, in large figures. */
export function Timings({ figures, busy }: Props) {
  return (
    <dl class="timings" aria-label="Time taken" aria-busy={busy}>
      {figures.map(([name, ms]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{ms === undefined ? '–' : duration(ms)}</dd>
        </div>
      ))}
    </dl>
  );
}
