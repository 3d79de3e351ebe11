import { computed, signal } from '@preact/signals';
import { wrap } from 'comlink';
import type { FunctionHelp, Problem } from '../editor/types';
import { HOME, linked, linkedChoice } from '../link';
import type { MarketSize } from '../market';
import { paused } from '../pause-button';
import { EXAMPLES } from './examples';
import { optionsOf, type Typed } from './reading-options';
import type { Download } from './session/download';
import type { Session, View } from './session/worker';

/** The sizes of generated market on offer. */
export const SIZES: Record<string, MarketSize> = {
  '500 series, 5 years': { series: 500, days: 1260 },
  '3,000 series, 10 years': { series: 3000, days: 2520 },
};

/** How many rows to chart: for daily bars, a quarter and a year. */
export const SPANS = { '63 rows': 63, '252 rows': 252, All: Infinity };

/** Where rows come from. For files, `typed` is what the visitor wrote in the form's fields. */
export type Source =
  { size: MarketSize; files?: undefined; typed?: undefined } | { files: File[]; typed?: Typed; size?: undefined };

const session = wrap<Session>(new Worker(new URL('./session/worker.ts', import.meta.url), { type: 'module' }));

export const functions = signal<FunctionHelp[]>([]);
export const dataset = signal<Source & Awaited<ReturnType<Session['openMarket']>>>();
export const formula = linked('formula', Object.values(EXAMPLES)[0]);
export const sorting = linked('sort', '-value');
export const filter = linked('find', '');
export const chartSpan = linkedChoice('chart', Object.values(SPANS), 252, HOME);
/** The name of the generated market that was last chosen. */
const sizeName = linkedChoice('market', Object.keys(SIZES), Object.keys(SIZES)[0], HOME);
export const problem = signal<Problem>();
export const view = signal<View>();
const pickedId = linked('id', '');
/** The id that the visitor picked or, if the results lack it, the one that is charted in its place. */
export const chosenId = computed(
  () => view.value?.newest.id.find((id) => id === pickedId.value) ?? view.value?.chart.id,
);
/** How many runs of a formula are under way. */
export const runs = signal(0);
export const tickMs = signal<number>();
/** What long job is under way, in words. */
export const busy = signal<string>();
/** Why the last such job failed, with its files if it was reading some. */
export const failure = signal<{ message: string; source?: Source }>();

let jobs = Promise.resolve();
let refreshes = 0;

async function refresh(): Promise<void> {
  const own = ++refreshes;
  // A view fails only if its dataset has been replaced meanwhile, and then another follows.
  const next = await session.view(pickedId.value).catch(() => view.value);
  if (own === refreshes) view.value = next;
}

/** Runs a long job once the earlier ones have ended. */
function whileBusy(words: string, job: () => Promise<void>, source?: Source): Promise<void> {
  return (jobs = jobs.then(async () => {
    [busy.value, failure.value] = [words, undefined];
    await job().catch((error) => (failure.value = { message: error.message, source }));
    busy.value = undefined;
  }));
}

/** Runs the formula as it stands. */
export async function run(): Promise<void> {
  const text = formula.value;
  runs.value++;
  const outcome = await session.run(text).finally(() => runs.value--);
  if (formula.value === text) problem.value = outcome;
  await refresh();
}

/** Replaces the rows, and runs the formula over them. */
export function open(source: Source): Promise<void> {
  const job = async () => {
    const opened = await (source.files
      ? session.openFiles(source.files, optionsOf(source.typed ?? {}))
      : session.openMarket(source.size));
    [dataset.value, tickMs.value] = [{ ...source, ...opened }, undefined];
    await run();
  };
  sizeName.value = Object.keys(SIZES).find((name) => SIZES[name] === source.size) ?? sizeName.value;
  return whileBusy(source.files ? 'Reading your files…' : 'Generating a market…', job, source);
}

/** Charts an id. */
export function choose(id: string): void {
  pickedId.value = id;
  refresh();
}

/** Moves a generated market on by one tick, unless it is paused or out of sight. */
export async function tick(): Promise<void> {
  if (paused.value || busy.value || document.hidden || !dataset.value?.size) return;
  tickMs.value = await session.tick();
  await refresh();
}

/** Whether the results on show are those of the formula in the editor. */
export const isCurrent = computed(() => view.value?.formula === formula.value);

/** Saves results as a file. */
export function download(what: Download): Promise<void> {
  return whileBusy('Writing the file…', async () => {
    const file = await session.download(what);
    if (!file) return;
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

/** Shows what the address asks for, which a link can change without a key being pressed. Open files stay open. */
export function followAddress(): void {
  const size = SIZES[sizeName.value];
  if (!busy.value && !dataset.value?.files && dataset.value?.size !== size) open({ size });
  else if (isCurrent.value) refresh();
  else jobs.then(run);
}

session.functions().then((list) => (functions.value = list));
