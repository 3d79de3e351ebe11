import { execFileSync } from 'node:child_process';

/** Playwright's options for the Chromium that $CHROMIUM names, or else the one on the path, or else its own. */
export function launchOptions() {
  const found = () => execFileSync('sh', ['-c', 'command -v chromium || true'], { encoding: 'utf8' }).trim();
  return { executablePath: process.env.CHROMIUM ?? (found() || undefined) };
}
