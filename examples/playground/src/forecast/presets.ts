const weeks = (mean: (week: number) => number): string =>
  Array.from({ length: 26 }, (_, week) => Number(mean(week).toFixed(1))).join('; ');
const bump = (week: number, peak: number, width: number): number => Math.exp(-(((week - peak) / width) ** 2));

/** Made-up weekly demand, to start from. */
export const PRESETS: Record<string, string> = {
  Promotions: weeks((week) => 9 + 0.2 * week + 20 * bump(week, 8, 1.8) + 12 * bump(week, 19, 2.2)),
  'Slow mover': weeks((week) => 0.6 + 1.4 * bump(week, 16, 6)),
  Launch: weeks((week) => 2 + 120 / (1 + Math.exp((11 - week) / 2.5))),
};
