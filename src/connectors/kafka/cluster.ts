import { Admin, type BaseOptions, ConfigResourceTypes } from '@platformatic/kafka';
import { QuantframeError } from '../../errors/error.js';
import type { ClusterOptions } from './options.js';

/**
 * The options of a client. It never retries: a caller that does starts again from an offset, on new connections.
 * Over TLS the client checks each broker's certificate against its host, or against `tls.servername` if that is set.
 */
export function clientOptions({ brokers, tls, sasl }: ClusterOptions): BaseOptions {
  return {
    clientId: 'quantframe',
    bootstrapBrokers: [...brokers],
    retries: 0,
    requestTimeout: 15_000,
    ...(tls && { tls: tls === true ? {} : tls }),
    ...(sasl && { sasl }),
  };
}

/** The client wraps a cause in several layers that say little. */
function rootCause(error: Error): Error {
  const inner = (error as AggregateError).errors?.at(-1) ?? error.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}

/** Whether a failure's cause is a broker's answer with a given error, such as `TOPIC_ALREADY_EXISTS`. */
export function isProtocolError(error: unknown, name: string): boolean {
  return (rootCause(error as Error) as { apiId?: string }).apiId === name;
}

/** A failure of the client, with the topic and the cause in its message. */
export function kafkaFailure(topic: string, error: unknown): QuantframeError {
  if (error instanceof QuantframeError) return error;
  return new QuantframeError('KAFKA_FAILED', `Kafka topic ${topic}: ${rootCause(error as Error).message}`, {
    cause: error,
  });
}

/** Does one thing with a client, and closes it. */
export async function using<C extends { close(): Promise<void> }, T>(
  client: C,
  topic: string,
  work: (client: C) => Promise<T>,
): Promise<T> {
  try {
    return await work(client);
  } catch (error) {
    throw kafkaFailure(topic, error);
  } finally {
    await client.close().catch(() => {});
  }
}

/** Does one thing with an administrative client. */
export function withAdmin<T>(cluster: ClusterOptions, topic: string, work: (admin: Admin) => Promise<T>): Promise<T> {
  return using(new Admin(clientOptions(cluster)), topic, work);
}

/** A topic's settings, the cluster's defaults included, or undefined if the user lacks the right `DescribeConfigs`. */
export function settingsOf(cluster: ClusterOptions, topic: string): Promise<Record<string, string | null> | undefined> {
  return withAdmin(cluster, topic, async (admin) => {
    const resources = [{ resourceType: ConfigResourceTypes.TOPIC, resourceName: topic }];
    try {
      const [{ configs }] = await admin.describeConfigs({ resources });
      return Object.fromEntries(configs.map(({ name, value }) => [name, value ?? null]));
    } catch (error) {
      if (isProtocolError(error, 'TOPIC_AUTHORIZATION_FAILED')) return undefined;
      throw error;
    }
  });
}
