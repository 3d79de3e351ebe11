import { computed, signal } from '@preact/signals';

const scheme = matchMedia('(prefers-color-scheme: dark)');
const dark = signal(scheme.matches);
scheme.addEventListener('change', ({ matches }) => (dark.value = matches));

/** The colours of styles/theme.css, for canvases, which cannot use its variables. */
export const colours = computed(() => {
  const style = getComputedStyle(document.documentElement);
  const read = (name: string): string => style.getPropertyValue(`--${name}`);
  return {
    dark: dark.value,
    text: read('text'),
    muted: read('muted'),
    grid: read('grid'),
    accent: read('accent'),
    warm: read('warm'),
    up: read('up'),
    down: read('down'),
    lines: ['accent', 'warm', 'violet', 'muted'].map(read),
    deciles: Array.from({ length: 10 }, (_, i) => read(`decile-${i + 1}`)),
  };
});

/** The colours of the scheme in use. */
export type Colours = typeof colours.value;

/** A colour at some opacity. */
export const faded = (colour: string, opacity: number): string =>
  `color-mix(in srgb, ${colour} ${100 * opacity}%, transparent)`;

/** The font of canvas labels. */
export const LABEL_FONT = '11px "Inter Variable", sans-serif';
