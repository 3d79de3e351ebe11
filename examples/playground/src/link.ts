// The address holds the view and its settings, as in #screener?formula=…, so that a reload or a link restores them.
import { effect, type Signal, signal } from '@preact/signals';

const settings = new Map<string, { value: Signal<string>; fallback: string }>();
/** Browsers refuse to change the address many times a second. */
const PAUSE_MS = 200;
let timer = 0;

const parametersOf = (hash: string): URLSearchParams => new URLSearchParams(hash.split('?').slice(1).join('?'));

/** The name of the view in the address. */
export const viewName = (): string => location.hash.slice(1).split('?')[0];

/** The address of a view, with the settings as they are now. */
export function linkTo(view: string): string {
  const parameters = parametersOf(location.hash);
  for (const [name, { value, fallback }] of settings) {
    if (value.value === fallback) parameters.delete(name);
    else parameters.set(name, value.value);
  }
  return `#${view}${parameters.size > 0 ? `?${parameters}` : ''}`;
}

/** Text that is kept in the address. */
export function linked(name: string, fallback: string): Signal<string> {
  const value = signal(parametersOf(location.hash).get(name) ?? fallback);
  settings.set(name, { value, fallback });
  effect(() => {
    value.value;
    clearTimeout(timer);
    timer = window.setTimeout(() => history.replaceState(null, '', linkTo(viewName())), PAUSE_MS);
  });
  return value;
}

addEventListener('hashchange', () => {
  const parameters = parametersOf(location.hash);
  for (const [name, { value, fallback }] of settings) value.value = parameters.get(name) ?? fallback;
});
