// The address holds the view and its settings, as in #screener?formula=…, so that a reload or a link restores them.
// It holds no other view's, so that a link to a chart never gives away the forecasts that were pasted elsewhere.
import { effect, type Signal, signal } from '@preact/signals';

/** The view of an address that names none. */
export const HOME = 'screener';
/** Browsers refuse very long addresses, so a longer setting is not kept. */
export const LONGEST_SETTING = 100_000;
/** They also refuse to change the address many times a second. */
const PAUSE_MS = 200;

const settings: { view: string; name: string; value: Signal<string>; fallback: string }[] = [];
/** Each view's last query string. As the state of the history's entry, they outlast a reload. */
const queries = new Map<string, string>(history.state ?? []);
let timer = 0;

/** The name of the view in the address. */
export const viewName = (): string => location.hash.slice(1).split('?')[0] || HOME;

function queryOf(view: string): string {
  const parameters = new URLSearchParams(queries.get(view));
  for (const { name, value, fallback } of settings.filter((setting) => setting.view === view)) {
    if (value.value === fallback || value.value.length > LONGEST_SETTING) parameters.delete(name);
    else parameters.set(name, value.value);
  }
  return String(parameters);
}

/** The address of a view, with its settings as they are now. */
export const linkTo = (view: string): string => `#${view}?${queryOf(view)}`.replace(/\?$/, '');

function writeAddress(): void {
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    for (const { view } of settings) queries.set(view, queryOf(view));
    history.replaceState([...queries], '', linkTo(viewName()));
  }, PAUSE_MS);
}

function readAddress(): void {
  queries.set(viewName(), location.hash.split('?').slice(1).join('?'));
  const parameters = new URLSearchParams(queries.get(viewName()));
  for (const { view, name, value, fallback } of settings) {
    if (view === viewName()) value.value = parameters.get(name) ?? fallback;
  }
  writeAddress();
}

/** Text that is kept in a view's address. */
export function linked(name: string, fallback: string, view = HOME): Signal<string> {
  const value = signal(new URLSearchParams(queries.get(view)).get(name) ?? fallback);
  settings.push({ view, name, value, fallback });
  effect(() => {
    value.value;
    writeAddress();
  });
  return value;
}

/** One of a list that is kept in a view's address. Anything else there counts as the fallback. */
export function linkedChoice<T>(name: string, choices: readonly T[], fallback: T, view: string): { value: T } {
  const text = linked(name, String(fallback), view);
  return {
    get value() {
      return choices.find((choice) => String(choice) === text.value) ?? fallback;
    },
    set value(choice) {
      text.value = String(choice);
    },
  };
}

readAddress();
addEventListener('hashchange', readAddress);
