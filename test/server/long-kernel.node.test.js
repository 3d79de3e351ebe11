import { expect, it, onTestFinished } from 'vitest';
import { Engine, Table } from '../../src/index.js';
import { serving } from './serving.js';

it('answers others while a kernel runs that cannot pause, and stops it when its time is up', async () => {
  const engine = new Engine({ threads: 1 });
  onTestFinished(() => engine.close());
  const time = Int32Array.from({ length: 200_000 }, (_, row) => row);
  const rows = Table.from({ id: new Array(time.length).fill('A'), time, Close: Float64Array.from(time) });
  await engine.frames.bind('prices', rows, { id: 'id', time: 'time' });
  const { ask, values } = await serving({ engine, limits: { runSeconds: 1 } });

  const slow = ask('/query', { formula: 'CCI(Close, Close, Close, 100000)', history: true });
  expect(await values('Close')).toEqual([199_999]);
  expect(await slow).toMatchObject({ status: 503, code: 'TIMED_OUT' });
});
