import { execFileSync } from 'node:child_process';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const testTimeout = 120_000;

/** Tests named *.test.js run everywhere; *.node.test.js and *.browser.test.js run where they say. */
function chromium(name, headers) {
  const found = () => execFileSync('sh', ['-c', 'command -v chromium || true'], { encoding: 'utf8' }).trim();
  const launchOptions = { executablePath: process.env.CHROMIUM ?? (found() || undefined) };
  return {
    server: { headers },
    test: {
      name,
      testTimeout,
      include: ['test/**/*.test.js'],
      exclude: ['**/*.node.test.js'],
      provide: { isolated: headers === ISOLATION },
      browser: {
        enabled: true,
        headless: true,
        screenshotFailures: false,
        provider: playwright({ launchOptions }),
        instances: [{ browser: 'chromium', name }],
      },
    },
  };
}

const inBrowser = process.argv.some((word) => word.includes('chromium'));

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'node', testTimeout, include: ['test/**/*.test.js'], exclude: ['**/*.browser.test.js'] } },
      ...(inBrowser ? [chromium('chromium', {}), chromium('chromium-isolated', ISOLATION)] : []),
    ],
  },
});
