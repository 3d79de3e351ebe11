// The Kafka connector and the replicas, against a real broker. Needs Java, Maven, OpenSSL and a newer Node.
import { startBroker } from './broker.mjs';
import { startDatabase } from './database.mjs';
import { runSuites } from './suites.mjs';

await runSuites(['kafka', 'kafka-security', 'kafka-topics', 'ingestion', 'replicas', 'replica-topics', 'ticks'], {
  broker: startBroker,
  database: startDatabase,
});
