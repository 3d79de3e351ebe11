import { signal } from '@preact/signals';

/** Whether the generated markets stand still. */
export const paused = signal(matchMedia('(prefers-reduced-motion: reduce)').matches);

/** Stops and starts them. */
export function PauseButton() {
  return (
    <button type="button" class="live" data-paused={paused.value} onClick={() => (paused.value = !paused.value)}>
      {paused.value ? 'Resume' : 'Pause'}
    </button>
  );
}
