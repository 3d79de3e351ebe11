import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from './test/support/chromium.js';

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const testTimeout = 120_000;

/** Tests named *.test.js run everywhere; *.node.test.js and *.browser.test.js run where they say. */
function chromium(name, headers) {
  return {
    server: { headers },
    test: {
      testTimeout,
      include: ['test/**/*.test.js'],
      exclude: ['**/*.node.test.js'],
      provide: { isolated: headers === ISOLATION },
      browser: {
        enabled: true,
        headless: true,
        screenshotFailures: false,
        provider: playwright({ launchOptions: launchOptions() }),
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
