const MOST_PERIODS = 1000;
/** Their total must stay within the rates that the Poisson functions are accurate for. */
const HIGHEST_MEAN = 1e6;

const weeks = (mean: (week: number) => number): string =>
  Array.from({ length: 26 }, (_, week) => Number(mean(week).toFixed(1))).join(' ');
const bump = (week: number, peak: number, width: number): number => Math.exp(-(((week - peak) / width) ** 2));

/** Made-up weekly demand, to start from. */
export const PRESETS: Record<string, string> = {
  Promotions: weeks((week) => 9 + 0.2 * week + 20 * bump(week, 8, 1.8) + 12 * bump(week, 19, 2.2)),
  'Slow mover': weeks((week) => 0.6 + 1.4 * bump(week, 16, 6)),
  Launch: weeks((week) => 2 + 120 / (1 + Math.exp((11 - week) / 2.5))),
};

/** The means in some text, or what is wrong with it. A comma inside a word could be any of three things, so it is refused. */
export function parseMeans(text: string): number[] | string {
  const words = text.split(/,?\s+|;|,$/).filter(Boolean);
  if (words.length < 2) return 'Give at least two forecasts.';
  if (words.length > MOST_PERIODS) return `Give at most ${MOST_PERIODS} forecasts.`;
  const bad = words.find((word) => !(Number(word) >= 0 && Number(word) <= HIGHEST_MEAN));
  if (bad?.includes(',')) return `“${bad}” has a comma in it. Write decimals as 1.5, and put spaces between numbers.`;
  return bad ? `“${bad}” is not a number from 0 to 1,000,000.` : words.map(Number);
}
