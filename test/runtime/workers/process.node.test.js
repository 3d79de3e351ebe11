import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

const SET_UP = `
  import { DataFrame, Engine } from 'quantframe';
  const rows = new Float64Array(1e6);
  const engine = new Engine({ threads: 2 });
  const columns = { id: rows.map((_, i) => i % 1000), date: rows.map((_, i) => Math.floor(i / 1000)), x: rows.map((_, i) => Math.sin(i)) };
  await engine.frames.bind('prices', DataFrame.from(columns), { id: 'id', time: 'date' });
  // A frame's first light query stays on the calling thread.
  await engine.history('DECILE(x)');`;

async function outputOf(script) {
  const args = ['--expose-gc', '--input-type=module', '-e', SET_UP + script];
  return (await promisify(execFile)(process.execPath, args, { timeout: 50_000 })).stdout.trim();
}

it('lets a script end after its result, without close', async () => {
  expect(await outputOf(`engine.history('DECILE(RSI(x))').then((table) => console.log(table.numRows));`)).toBe(
    '1000000',
  );
});

it('does not grow with the number of queries', async () => {
  const growth = await outputOf(`
    const after = async (queries) => {
      for (let i = 0; i < queries; i++) await engine.history('DECILE(RSI(x))');
      gc();
      return process.memoryUsage.rss();
    };
    console.log(-(await after(30)) + (await after(120)));`);
  // Keeping even one column from each query would take 960 MB.
  expect(Number(growth)).toBeLessThan(150e6);
});

it("frees a worker's copy of a column as soon as the column is gone", async () => {
  const left = await outputOf(`
    const settled = async () => {
      for (let i = 0; i < 3; i++) {
        await gc({ execution: 'async', type: 'major' });
        await engine.latest('RANK(EMA(EMA(x, 2), 2))', { frame: 'prices' });
      }
      return process.memoryUsage().arrayBuffers;
    };
    const before = await settled();
    for (let i = 0; i < 4; i++) {
      await engine.frames.bind('other', DataFrame.from(columns), { id: 'id', time: 'date' });
      for (const n of [2, 3]) await engine.latest('RANK(EMA(EMA(x, 2), ' + n + '))', { frame: 'other' });
      await engine.frames.unbind('other');
    }
    // These push the unbound frames out of the retained past.
    for (let i = 0; i < 40; i++) await engine.frames.define('view' + i, { ['y' + i]: 'x' });
    console.log((await settled()) - before);`);
  // The four copies take 32 MB.
  expect(Number(left)).toBeLessThan(12e6);
});

it('gives back frames, and what large work needed, once they are not in use', async () => {
  const held = await outputOf(`
    const { rank } = await import('quantframe/arrays');
    const settled = async (ms) => {
      await new Promise((resolve) => setTimeout(resolve, ms));
      for (let i = 0; i < 3; i++) await gc({ execution: 'async', type: 'major' });
      const { external, arrayBuffers } = process.memoryUsage();
      return external + arrayBuffers;
    };
    const before = await settled(0);
    await (async () => {
      const other = new Engine({ threads: 2 });
      await other.frames.bind('prices', DataFrame.from(columns), { id: 'id', time: 'date' });
      for (let i = 0; i < 2; i++) await other.history('DECILE(RSI(x))');
      await other.close();
      rank(new Float64Array(5e6));
    })();
    console.log((await settled(2200)) - before);
    console.assert(engine && columns);`);
  expect(Number(held)).toBeLessThan(15e6);
});
