import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Admin, Producer } from '@platformatic/kafka';
import { kafkaStream } from 'quantframe/kafka';
import { freePort, listening, start, until } from './processes.mjs';

const JARS = join(import.meta.dirname, '../../.cache/kafka');
const JAVA = ['-Xmx384m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', `${JARS}/*`];

const using = (client, work) => work(client).finally(() => client.close());

function fetchJars() {
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
  const pom = join(import.meta.dirname, 'pom.xml');
  execFileSync('mvn', ['-q', '-B', '-f', pom, goal, `-DoutputDirectory=${JARS}.part`], { stdio: 'inherit' });
  renameSync(`${JARS}.part`, JARS);
}

/** Starts one Apache Kafka broker in KRaft mode, on loopback, with its data in a temporary folder. */
export async function startBroker() {
  if (!existsSync(JARS)) fetchJars();
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-kafka-'));
  const [port, controller] = [await freePort(), await freePort()];
  const file = join(folder, 'server.properties');
  writeFileSync(
    file,
    `process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:${controller}
listeners=PLAINTEXT://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controller}
advertised.listeners=PLAINTEXT://127.0.0.1:${port}
controller.listener.names=CONTROLLER
log.dirs=${join(folder, 'logs')}
auto.create.topics.enable=false
offsets.topic.replication.factor=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
log.cleaner.dedupe.buffer.size=4194304
broker.heartbeat.interval.ms=300
broker.session.timeout.ms=3000
`,
  );
  execFileSync('java', [...JAVA, 'kafka.tools.StorageTool', 'format', '-t', 'cXVhbnRmcmFtZS10ZXN0cw', '-c', file], {
    stdio: 'pipe',
  });
  const client = { clientId: 'test', bootstrapBrokers: [`127.0.0.1:${port}`], retries: 0 };
  let java;
  const broker = {
    brokers: client.bootstrapBrokers,
    async start() {
      java = start('java', [...JAVA, 'kafka.Kafka', file]);
      await until('the broker', () => listening(port)).catch((cause) => {
        throw new Error(java.output(), { cause });
      });
    },
    kill: () => java.kill(),
    admin: (work) => using(new Admin(client), work),
    async createTopic(topic, partitions) {
      await broker.admin((admin) => admin.createTopics({ topics: [topic], partitions }));
      await until('its leaders', () => kafkaStream({ brokers: broker.brokers, topic }).end());
    },
    /** Sends `[partition, value]` pairs until the broker has acknowledged them, so it may repeat them. */
    send(topic, pairs) {
      const bytesOf = (value) => Buffer.from(value instanceof Uint8Array ? value : JSON.stringify(value));
      const messages = pairs.map(([partition, value]) => ({ topic, partition, value: bytesOf(value) }));
      return until('an acknowledgement', () => using(new Producer(client), (producer) => producer.send({ messages })));
    },
    /** Runs a Java source file with the broker's jars. */
    async runJava(source, ...args) {
      const program = start('java', [...JAVA, join(import.meta.dirname, source), ...broker.brokers, ...args]);
      if ((await program.exited)[0] !== 0) throw new Error(program.output());
    },
    async stop() {
      await java.kill();
      rmSync(folder, { recursive: true });
    },
  };
  await broker.start();
  return broker;
}
