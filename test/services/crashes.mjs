import assert from 'node:assert/strict';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'quantframe/client';
import { random } from '../../bench/market.mjs';
import { dateOf, PRICES, serverProcess, TOKEN } from './server-process.mjs';

const KILLS = 100;
const WRITERS = ['A', 'B', 'C', 'D'];

/** Write number `n` adds a row for day `n` and revises day 0, so a part of one would show. */
const rowsOf = (id, n) => [0, n].map((day) => ({ id, date: dateOf(day), Close: n }));

export default function crashes() {
  it(`loses no acknowledged row in ${KILLS} SIGKILLs during writes and checkpoints`, async (test) => {
    const server = await serverProcess(test, { datasets: { prices: PRICES }, checkpointSeconds: 0.02 });
    const client = new Client(server.url, { token: TOKEN });
    const acknowledged = new Map(WRITERS.map((id) => [id, 0]));
    const next = random(7);
    let [newest, unacknowledged] = [0, 0];

    for (let kills = 0; ; kills++) {
      await server.start();
      const { epoch, rows } = await client.history('Close');
      assert.ok(epoch > newest);
      for (const [id, count] of acknowledged) {
        const values = rows.flatMap((row) => (row.id === id ? row.value : []));
        const [kept = 0] = values;
        assert.ok(kept === count || kept === count + 1, `${id} has ${kept} writes, and ${count} were acknowledged`);
        assert.deepEqual(
          values.slice(1),
          Array.from({ length: kept }, (_, i) => i + 1),
        );
        unacknowledged += kept - count;
        acknowledged.set(id, kept);
      }
      if (kills === KILLS) break;

      const write = async (id) => {
        for (let n = acknowledged.get(id) + 1; ; n++) {
          const init = {
            method: 'POST',
            headers: { authorization: `Bearer ${TOKEN}` },
            body: JSON.stringify(rowsOf(id, n)),
          };
          const answer = await fetch(`${server.url}/frames/prices/rows`, init)
            .then((reply) => reply.json())
            .catch(() => undefined);
          if (!answer) return;
          assert.equal(answer.error, undefined);
          acknowledged.set(id, n);
          newest = Math.max(newest, answer.epoch);
        }
      };
      await Promise.all([...WRITERS.map(write), sleep(10 + 120 * next()).then(() => server.kill())]);
    }
    const total = [...acknowledged.values()].reduce((sum, count) => sum + count);
    assert.ok(total > KILLS);
    test.diagnostic(`${total} writes kept, ${unacknowledged} of them flushed but not yet acknowledged at a kill`);
  });
}
