// npm run test:playground: the built playground, used in Chromium and Firefox as a visitor would use it.
import './screener.mjs';
import './results.mjs';
import './ticks.mjs';
import './editor.mjs';
import './files.mjs';
import './reading.mjs';
import './phone.mjs';
import './forecasts.mjs';
import './candles.mjs';
import './factors.mjs';
import './demand.mjs';
import './benchmark.mjs';
import './layout.mjs';
