import assert from 'node:assert/strict';
import { it } from 'node:test';
import { AclOperations, AclPermissionTypes, ResourcePatternTypes, ResourceTypes } from '@platformatic/kafka';
import { Client } from 'quantframe/client';
import { kafkaStream } from 'quantframe/kafka';
import { until } from './processes.mjs';
import { PRICES, serverProcess, TOKEN } from './server-process.mjs';
import { bars, boundTo, signal, topicOf } from './topics.mjs';

const failure = (message) => ({ code: 'KAFKA_FAILED', message });

export default function security(services) {
  it('reads over mutual TLS, and checks the certificate against tls.servername', async (test) => {
    const [broker] = await topicOf(services, 'tls');
    await broker.send('tls', bars([1, 2]));
    const { brokers, tls } = broker.mutualTls;
    const over = (options) => kafkaStream({ brokers, topic: 'tls', tls: options });
    const named = { ...tls, servername: 'broker.test' };
    assert.deepEqual(await (await boundTo(test, over(named))).days(), [0, 1, 2]);

    await assert.rejects(over(tls).end(signal), failure(/Host: localhost. is not in the cert's altnames/));
    await assert.rejects(over({ ...tls, servername: 'other.test' }).end(signal), failure(/Host: other.test/));
    await assert.rejects(over(true).end(signal), failure(/self-signed certificate/));
    await assert.rejects(over({ ca: tls.ca, servername: 'broker.test' }).end(signal), { code: 'KAFKA_FAILED' });
    await assert.rejects(over(undefined).end(signal), failure(/requires TLS/));
  });

  it('signs in with each SASL mechanism, and keeps a wrong password out of its error', async (test) => {
    const [broker] = await topicOf(services, 'sasl');
    await broker.send('sasl', bars([1]));
    for (const mechanism of ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512']) {
      const sasl = { ...broker.saslOverTls.sasl, mechanism };
      const as = (user) => kafkaStream({ ...broker.saslOverTls, topic: 'sasl', sasl: user });
      assert.deepEqual(await (await boundTo(test, as(sasl))).days(), [0, 1]);
      const error = await as({ ...sasl, password: 'mistyped' })
        .end(signal)
        .catch((refusal) => refusal);
      assert.match(error.message, /^Kafka topic sasl: .*authentication failed/i);
      assert.doesNotMatch(error.message, /mistyped/);
    }
  });

  it('runs a replica over SASL and TLS from a config file', async (test) => {
    const [broker] = await topicOf(services, 'secured');
    await broker.send('secured', bars([1, 2]));
    const server = await serverProcess(test, {
      connectors: { bus: { type: 'kafka', ...broker.saslOverTls } },
      datasets: { prices: { ...PRICES, stream: { connector: 'bus', topic: 'secured' } } },
    });
    const client = new Client((await server.start()).url, { token: TOKEN });
    await client.bindFunction('TOTAL(x) = CUMSUM(x)');
    assert.equal((await client.latest('TOTAL(Close)')).rows[0].value, 3);
  });

  it('needs only the right to read a dataset, and the right to see the settings of a shared log', async (test) => {
    const [broker] = await topicOf(services, 'guarded');
    await broker.send('guarded', bars([1]));
    const right = {
      resourceType: ResourceTypes.TOPIC,
      resourceName: 'guarded',
      resourcePatternType: ResourcePatternTypes.LITERAL,
      principal: `User:${broker.saslOverTls.sasl.username}`,
      host: '*',
      operation: AclOperations.READ,
      permissionType: AclPermissionTypes.ALLOW,
    };
    await broker.admin((admin) => admin.createAcls({ creations: [right] }));
    const stream = kafkaStream({ ...broker.saslOverTls, topic: 'guarded' });
    const refusal = { code: 'UNSAFE_TOPIC', message: /Grant the right DescribeConfigs/ };
    await until('the ACL', () => assert.rejects(stream.sharedLog('guarded').open(), refusal).then(() => true), 20);
    assert.deepEqual(await (await boundTo(test, stream)).days(), [0, 1]);
  });
}
