import type { Pieces } from './output/destination.js';

const QUIET_MS = 400;
const REDRAW_MS = 80;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

function linesIn(piece: string | Uint8Array): number {
  if (typeof piece === 'string') return piece.split('\n').length - 1;
  let lines = 0;
  for (let i = 0; i < piece.length; i++) if (piece[i] === 10) lines++;
  return lines;
}

/** A bar on the terminal, which appears only once work has taken a while. */
export class ProgressBar {
  #due = Date.now() + QUIET_MS;
  #drawn = false;

  /** A callback that takes the share of one stage that is done, from 0 to 1. */
  stage(label: string): (share: number) => void {
    return (share) => {
      if (Date.now() < this.#due || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
      this.#due = Date.now() + REDRAW_MS;
      this.#drawn = true;
      const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      process.stderr.write(`${CLEAR_LINE}${label.padEnd(10)}${bar} ${Math.floor(100 * share)}%`);
    };
  }

  /** Passes pieces of output on, and shows how many of `lines` they have had. */
  async *writing(pieces: Pieces, lines: number): AsyncGenerator<string | Uint8Array> {
    const show = this.stage('Writing');
    let done = 0;
    for await (const piece of pieces) {
      yield piece;
      if (process.stderr.isTTY) show(Math.min(1, (done += linesIn(piece)) / lines));
    }
  }

  /** Takes the bar away. */
  clear(): void {
    if (this.#drawn) process.stderr.write(CLEAR_LINE);
    this.#drawn = false;
  }
}
