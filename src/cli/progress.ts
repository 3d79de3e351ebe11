const QUIET_MS = 400;
const REDRAW_MS = 80;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** A bar on the terminal, which appears only once work has taken a while. */
export class Progress {
  #due = Date.now() + QUIET_MS;
  #drawn = false;

  /** A callback that takes the share of one stage that is done, from 0 to 1. */
  stage(label: string): (share: number) => void {
    return (share) => {
      if (Date.now() < this.#due || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
      this.#due = Date.now() + REDRAW_MS;
      this.#drawn = true;
      const bar = '█'.repeat(Math.round(Math.min(share, 1) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      process.stderr.write(`${CLEAR_LINE}${label.padEnd(10)}${bar} ${Math.floor(100 * share)}%`);
    };
  }

  /** Takes the bar away. */
  clear(): void {
    if (this.#drawn) process.stderr.write(CLEAR_LINE);
    this.#drawn = false;
  }
}
