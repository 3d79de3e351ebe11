import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

// A heap of 80 MB, which lets 320 MB of garbage pile up, and a frame of 16 MB.
const SET_UP = `
  import { col, DataFrame, Engine } from 'quantframe';
  import { readArrow, readCsv, readParquet, toArrowStream, toCsv, toParquet } from 'quantframe/io';
  globalThis.heap = new Array(1e7).fill('live');
  const rows = new Float64Array(2e6);
  const columns = { id: rows.map((_, i) => Math.floor(i / 2000)), date: rows.map((_, i) => i % 2000), x: rows.map((_, i) => Math.sin(i)) };
  const engine = new Engine({ threads: 2 });
  const bind = (name) => engine.frames.bind(name, DataFrame.from(columns), { id: 'id', time: 'date' });
  await bind('prices');
  const isShared = (column) => column.chunks[0].values.buffer instanceof SharedArrayBuffer;`;

async function outputOf(script) {
  const args = ['--expose-gc', '--input-type=module', '-e', SET_UP + script];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { timeout: 100_000 })).stdout);
}

it('frees results in shared memory without being asked, and leaves those in use alone', async () => {
  const { shared, growth, intact } = await outputOf(`
    const query = async (n) => (await engine.history('SMA(x, 1) * ' + n)).column('value');
    await query(1);
    const kept = await query(2);
    const before = process.memoryUsage.rss();
    let most = 0;
    for (let n = 0; n < 100; n++) {
      globalThis.result = await query(n);
      // What outlives two of these is left for a full collection.
      for (let i = 0; i < 2; i++) gc({ type: 'minor', execution: 'sync' });
      most = Math.max(most, process.memoryUsage.rss());
    }
    const intact = kept.toArray().every((value, row) => value === 2 * columns.x[row]);
    console.log(JSON.stringify({ shared: isShared(kept), growth: most - before, intact }));`);
  expect({ shared, intact }).toEqual({ shared: true, intact: true });
  // All the results take 1,600 MB.
  expect(growth).toBeLessThan(700e6);
});

it('frees a frame that idle workers have read in place', async () => {
  const { bound, unbound } = await outputOf(`
    const settled = async () => {
      for (let i = 0; i < 4; i++) await new Promise((resolve) => setTimeout(resolve, 100, gc()));
      return process.memoryUsage().arrayBuffers;
    };
    const before = await settled();
    await bind('other');
    for (const n of [2, 3]) await engine.latest('EMA(EMA(x, 2), ' + n + ')', { frame: 'other' });
    const bound = (await settled()) - before;
    await engine.frames.unbind('other');
    // These push the frame out of the retained past.
    for (let i = 0; i < 40; i++) await engine.frames.define('view' + i, { ['y' + i]: 'x' });
    console.log(JSON.stringify({ bound, unbound: (await settled()) - before }));`);
  // The frame's rows take 24 MB.
  expect(bound).toBeGreaterThan(20e6);
  expect(unbound).toBeLessThan(4e6);
});

it('sorts, filters and writes columns in shared memory, and hands out ordinary arrays', async () => {
  const found = await outputOf(`
    const table = await DataFrame.from({ x: columns.x.subarray(0, 2e5) }).filter(col('x').gt(0)).collect();
    const x = table.column('x').toArray();
    const equals = (other, values) => other.column('x').toArray().every((value, row) => value === values[row]) && other.numRows === x.length;
    const found = { shared: isShared(table.column('x')), ordinary: x.buffer instanceof ArrayBuffer };
    found.sorted = equals(await DataFrame.from(table).orderBy('x').collect(), x.toSorted());
    const formats = { arrow: [toArrowStream, readArrow], csv: [toCsv, readCsv], parquet: [toParquet, readParquet] };
    for (const [format, [write, read]] of Object.entries(formats))
      found[format] = equals(await (await read(new Response(await write(table)))).collect(), x);
    console.log(JSON.stringify(found));`);
  expect(found).toEqual({ shared: true, ordinary: true, sorted: true, arrow: true, csv: true, parquet: true });
});
