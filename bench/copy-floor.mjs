// The least that a filter does, with no comparison and no choice of rows. A worker on each core reads its share of every
// column, as WebAssembly must, by a copy, and writes half of those cells out.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

const SLICE_BYTES = 2 ** 19;

/** `copy(isFresh)` writes into pages that are new to the process, or else into the last call's. */
export function copyFloor(columns) {
  const count = availableParallelism();
  const shareOf = ({ buffer, byteLength }, i) => {
    const size = Math.floor(byteLength / count);
    const share = new Uint8Array(new SharedArrayBuffer(size));
    share.set(new Uint8Array(buffer, i * size, size));
    return share;
  };
  const start = (_, i) => new Worker(import.meta.filename, { workerData: columns.map((cells) => shareOf(cells, i)) });
  const workers = Array.from({ length: count }, start);
  return {
    copy(isFresh) {
      for (const worker of workers) worker.postMessage(isFresh);
      return Promise.all(workers.map((worker) => once(worker, 'message')));
    },
    stop: () => Promise.all(workers.map((worker) => worker.terminate())),
  };
}

if (!isMainThread) {
  const scratch = Buffer.alloc(SLICE_BYTES);
  const results = [];
  parentPort.on('message', (isFresh) => {
    if (isFresh || results.length === 0)
      results.push(workerData.map(({ length }) => Buffer.allocUnsafeSlow(Math.ceil(length / 2))));
    for (const [i, bytes] of workerData.entries()) {
      for (let from = 0; from < bytes.length; from += SLICE_BYTES) {
        const slice = bytes.subarray(from, from + SLICE_BYTES);
        // Unlike `set`, this copies shared memory at full speed.
        scratch.fill(slice, 0, slice.length);
        scratch.copy(results.at(-1)[i], from / 2, 0, slice.length >> 1);
      }
    }
    parentPort.postMessage('done');
  });
}
