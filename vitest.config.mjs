import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from './test/support/chromium.js';

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const testTimeout = 120_000;

// Tests named *.test.js run everywhere; *.node.test.js and *.browser.test.js run where they say.
const [ALL, FOR_NODE, FOR_BROWSERS] = ['*', '*.node', '*.browser'].map((name) => `test/**/${name}.test.js`);

/** Loading the library anew for each file would take as long as the tests do. */
const SHARING_MODULES = { testTimeout, include: [ALL], isolate: false };

function chromium(name, headers) {
  return {
    server: { headers },
    test: {
      ...SHARING_MODULES,
      exclude: [FOR_NODE],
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
      { test: { name: 'node', ...SHARING_MODULES, exclude: [FOR_NODE, FOR_BROWSERS] } },
      // These measure memory and change the environment, so each file has a process of its own.
      { test: { name: 'node-only', testTimeout, include: [FOR_NODE] } },
      ...(inBrowser ? [chromium('chromium', {}), chromium('chromium-isolated', ISOLATION)] : []),
    ],
  },
});
