// Measures the cells of one shape at one size, in a process of its own. It hears of them, and answers, by message.
import { once } from 'node:events';
import { assertClose, holdLiveHeap, quick } from '../harness.mjs';
import { CASES } from './cases.mjs';
import { copyTime } from './measure.mjs';
import { dataOf, SHAPES } from './shapes.mjs';

const [{ shape, scale, names, forPeers, isRemote, expected }] = await once(process, 'message');
holdLiveHeap();
const { REMOTE, stops = [] } = isRemote ? await import('./remote.mjs') : {};
const interfaces = forPeers
  ? (await import('./peers.mjs')).PEERS
  : { ...(await import('./local.mjs')).LOCAL, ...REMOTE };
const data = dataOf(shape, SHAPES[shape].make(scale));

/** The first answer of each kind to a case is what later interfaces must give. A stream gives only its start. */
function checkAgreement(via, key, values) {
  if (!expected.has(key)) expected.set(key, { via, values });
  const first = expected.get(key);
  assertClose(values, via === 'stream' ? first.values.slice(0, values.length) : first.values, { label: first.via });
}

const cells = [];
for (const [via, list] of Object.entries(names)) {
  globalThis.gc();
  const start = performance.now();
  const run = await interfaces[via](data, !quick);
  const setUp = performance.now() - start;
  for (const name of list) {
    const cell = { name, via, setUp, ids: data.series.length };
    try {
      const { answer, newest, rows = data.rows, ...times } = await run(CASES.get(name));
      Object.assign(cell, { rows, ...times });
      for (const [kind, values] of Object.entries({ answer, newest }))
        if (values) checkAgreement(via, `${kind} ${name}`, values);
    } catch (error) {
      cell.failure = error.message.split('\n')[0];
    }
    cells.push(cell);
  }
  for (const stop of stops.splice(0)) await stop();
}
const copy = await copyTime(data.sorted.Close);
process.send({ measured: cells.map((cell) => ({ ...cell, copy })), answers: expected }, () => process.exit());
