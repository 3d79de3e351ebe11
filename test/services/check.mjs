// The connectors and the replicas, against a real PostgreSQL and a real Apache Kafka broker. Needs Java and Maven.
import { after, describe } from 'node:test';
import { startBroker } from './broker.mjs';
import { startDatabase } from './database.mjs';

/** Starts a service when it is first asked for, so that --test-name-pattern starts only what it needs. */
function lazily(start) {
  let started;
  after(async () => (await started)?.stop());
  return () => (started ??= start());
}

const services = { broker: lazily(startBroker), database: lazily(startDatabase) };
for (const name of ['postgres', 'kafka', 'ingestion', 'replicas', 'crashes', 'browser']) {
  const { default: tests } = await import(`./${name}.mjs`);
  describe(name, { timeout: 400_000 }, () => tests(services));
}
