import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Client } from 'quantframe/client';
import { until } from './processes.mjs';
import { serverProcess } from './server-process.mjs';

const MINUTE = 60_000;

export default function ticks(services) {
  it('counts each tick once, and delivers each close once, as replicas are killed within a bar', async (test) => {
    const broker = await services.broker();
    await broker.createTopic('ticks', 1);
    const m1 = {
      columns: { id: 'string', at: 'timestamp', size: 'float' },
      id: 'id',
      time: 'at',
      stream: { connector: 'bus', topic: 'ticks' },
      resample: { every: '1m', columns: { Volume: 'sum(size)' } },
    };
    const m2 = { follows: 'm1', resample: { every: '2m', columns: { Total: 'sum(Volume)' } } };
    const connectors = { bus: { type: 'kafka', brokers: broker.brokers } };
    const config = { connectors, datasets: { m1, m2 }, checkpointSeconds: 0.2 };
    const servers = await Promise.all([1, 2].map(async () => (await serverProcess(test, config)).start()));
    const send = (...minutes) =>
      broker.send(
        'ticks',
        minutes.map((minute) => [0, { id: 'A', at: minute * MINUTE, size: 1 }]),
      );
    const valuesOf = ({ rows }) => rows.map(({ value }) => value);

    const closes = [];
    const client = new Client(servers.map(({ url }) => url));
    const live = await client.subscribe('Volume', (bar) => closes.push(...valuesOf(bar)), { on: 'close' });
    test.after(() => live.close());
    await send(0, 0, 1);
    await until('the first close', () => closes.length === 1);
    await servers[0].kill();
    await send(1, 1, 2);
    await servers[0].start();
    await servers[1].kill();
    await send(2, 2, 2);
    await broker.send('ticks', [[0, { advance: 3 * MINUTE }]]);
    await until('the last close', () => closes.length >= 3);
    assert.deepEqual(closes, [2, 3, 4]);
    assert.deepEqual(valuesOf(await client.history('Total')), [5, 4]);
  });
}
