import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { selfSigned } from './certificates.mjs';
import { clusterAt, JARS, JAVA } from './cluster.mjs';
import { freePort, listening, start, until } from './processes.mjs';

const USER = { username: 'analyst', password: 'a-password-for-tests' };
const SCRAM = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];
const SECURITY = 'org.apache.kafka.common.security';

function fetchJars() {
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
  const pom = join(import.meta.dirname, 'pom.xml');
  execFileSync('mvn', ['-q', '-B', '-f', pom, goal, `-DoutputDirectory=${JARS}.part`], { stdio: 'inherit' });
  renameSync(`${JARS}.part`, JARS);
}

function propertiesOf(folder, ports, certificates) {
  const listeners = Object.entries(ports).map(([name, port]) => `${name}://127.0.0.1:${port}`);
  return `process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:${ports.CONTROLLER}
listeners=${listeners.join()}
advertised.listeners=PLAINTEXT://127.0.0.1:${ports.PLAINTEXT},SSL://localhost:${ports.SSL},SASL_SSL://localhost:${ports.SASL_SSL}
controller.listener.names=CONTROLLER
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
log.dirs=${join(folder, 'logs')}
auto.create.topics.enable=false
offsets.topic.replication.factor=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
log.cleaner.dedupe.buffer.size=4194304
log.cleaner.backoff.ms=200
broker.heartbeat.interval.ms=300
broker.session.timeout.ms=3000
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
allow.everyone.if.no.acl.found=true
super.users=User:ANONYMOUS
ssl.keystore.type=PEM
ssl.truststore.type=PEM
listener.name.ssl.ssl.keystore.location=${certificates.misnamed.keyStore}
listener.name.ssl.ssl.truststore.location=${certificates.client.trustStore}
listener.name.ssl.ssl.client.auth=required
listener.name.sasl_ssl.ssl.keystore.location=${certificates.localhost.keyStore}
sasl.enabled.mechanisms=PLAIN,${SCRAM.join()}
listener.name.sasl_ssl.plain.sasl.jaas.config=${SECURITY}.plain.PlainLoginModule required user_${USER.username}="${USER.password}";
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=${SECURITY}.scram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=${SECURITY}.scram.ScramLoginModule required;
`;
}

/**
 * Starts one Apache Kafka broker in KRaft mode, on loopback, with its data in a temporary folder. Beside its plain
 * listener it has one for mutual TLS, whose certificate is for the name broker.test alone, and one for SASL over TLS.
 */
export async function startBroker() {
  if (!existsSync(JARS)) fetchJars();
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-kafka-'));
  const ports = {};
  for (const name of ['PLAINTEXT', 'SSL', 'SASL_SSL', 'CONTROLLER']) ports[name] = await freePort();
  const certificates = {
    misnamed: selfSigned(folder, 'broker.test'),
    localhost: selfSigned(folder, 'localhost'),
    client: selfSigned(folder, 'client.test'),
  };
  const file = join(folder, 'server.properties');
  writeFileSync(file, propertiesOf(folder, ports, certificates));
  const users = SCRAM.flatMap((name) => ['--add-scram', `${name}=[name=${USER.username},password=${USER.password}]`]);
  const format = ['kafka.tools.StorageTool', 'format', '-t', 'cXVhbnRmcmFtZS10ZXN0cw', '-c', file, ...users];
  execFileSync('java', [...JAVA, ...format], { stdio: 'pipe' });
  let java;
  const broker = {
    ...clusterAt([`127.0.0.1:${ports.PLAINTEXT}`]),
    mutualTls: {
      brokers: [`localhost:${ports.SSL}`],
      tls: { ca: certificates.misnamed.cert, cert: certificates.client.cert, key: certificates.client.key },
    },
    saslOverTls: {
      brokers: [`localhost:${ports.SASL_SSL}`],
      tls: { ca: certificates.localhost.cert },
      sasl: { mechanism: 'SCRAM-SHA-512', ...USER },
    },
    async start() {
      java = start('java', [...JAVA, 'kafka.Kafka', file]);
      await until('the broker', () => listening(ports.PLAINTEXT)).catch((cause) => {
        throw new Error(java.output(), { cause });
      });
    },
    kill: () => java.kill(),
    async stop() {
      await java.kill();
      rmSync(folder, { recursive: true });
    },
  };
  await broker.start();
  return broker;
}
