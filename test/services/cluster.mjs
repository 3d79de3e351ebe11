import { join } from 'node:path';
import { Admin, ConfigResourceTypes, Producer } from '@platformatic/kafka';
import { kafkaStream } from 'quantframe/kafka';
import { start, until } from './processes.mjs';

/** Where the broker's jars are kept. */
export const JARS = join(import.meta.dirname, '../../.cache/kafka');
/** The arguments with which Java runs the broker and its clients. */
export const JAVA = ['-Xmx384m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', `${JARS}/*`];

const SET = 0;

const using = (client, work) => work(client).finally(() => client.close());
const bytesOf = (value) => Buffer.from(value instanceof Uint8Array ? value : JSON.stringify(value));

/** What tests do to a running cluster, as its administrator. */
export function clusterAt(brokers) {
  const client = { clientId: 'test', bootstrapBrokers: brokers, retries: 0 };
  const admin = (work) => using(new Admin(client), work);
  const resource = (resourceName) => ({ resourceType: ConfigResourceTypes.TOPIC, resourceName });
  return {
    brokers,
    admin,
    async createTopic(topic, partitions, settings = {}) {
      const configs = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
      await admin((one) => one.createTopics({ topics: [topic], partitions, configs }));
      await until('its leaders', () => kafkaStream({ brokers, topic }).end());
    },
    async deleteTopic(topic) {
      await admin((one) => one.deleteTopics({ topics: [topic] }));
      await until('its removal', async () => !(await admin((one) => one.listTopics())).includes(topic));
    },
    /** Changes one setting of a topic, and waits until the broker reports it. */
    async configure(topic, name, value) {
      const configs = [{ name, value, configOperation: SET }];
      await admin((one) => one.incrementalAlterConfigs({ resources: [{ ...resource(topic), configs }] }));
      const resources = [{ ...resource(topic), configurationKeys: [name] }];
      const reported = async () => (await admin((one) => one.describeConfigs({ resources })))[0].configs[0].value;
      await until('the setting', async () => (await reported()) === value);
    },
    /** Drops a partition's messages before an offset, as retention does. */
    expire: (name, partition, offset) =>
      admin((one) => one.deleteRecords({ topics: [{ name, partitions: [{ partition, offset: BigInt(offset) }] }] })),
    /** Sends each `[partition, value, key]` until the broker has acknowledged them all, so it may repeat them. */
    send(topic, records) {
      const messages = records.map(([partition, value, key]) => ({
        topic,
        partition,
        value: bytesOf(value),
        key: key && Buffer.from(key),
      }));
      return until('an acknowledgement', () => using(new Producer(client), (producer) => producer.send({ messages })));
    },
    /** Runs a Java source file with the broker's jars, and gives what it printed. */
    async runJava(source, ...args) {
      const program = start('java', [...JAVA, join(import.meta.dirname, source), ...brokers, ...args]);
      if ((await program.exited)[0] !== 0) throw new Error(program.output());
      return program.output();
    },
  };
}
