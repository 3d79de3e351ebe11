import * as quantframe from './node_modules/quantframe/dist/index.js';
import { report } from './report.js';

const query = new URLSearchParams(location.search);

report(quantframe, async () => {
  if (query.has('workerUrl')) quantframe.configure({ workerUrl: query.get('workerUrl') });
  if (!query.has('module')) return;
  // The page may not compile. A worker has a policy of its own, so it plays the host that hands over a module.
  const { data } = await new Promise((onmessage, onerror) =>
    Object.assign(new Worker('compile.js'), { onmessage, onerror, onmessageerror: onerror }),
  );
  quantframe.configure({ module: data });
});
