import type { BaseOptions } from '@platformatic/kafka';
import { QuantframeError } from '../../errors/error.js';
import type { ClusterOptions } from './options.js';

/** The options of a client. It never retries: whoever does starts again from an offset, on new connections. */
export function clientOptions({ brokers, tls, sasl }: ClusterOptions): BaseOptions {
  return {
    clientId: 'quantframe',
    bootstrapBrokers: [...brokers],
    retries: 0,
    requestTimeout: 15_000,
    ...(tls && { tls: tls === true ? {} : tls, tlsServerName: true }),
    ...(sasl && { sasl }),
  };
}

/** The client wraps a cause in several layers that say little. */
function rootOf(error: Error): Error {
  const inner = (error as AggregateError).errors?.at(-1) ?? error.cause;
  return inner instanceof Error ? rootOf(inner) : error;
}

/** A failure of the client, with the topic and the cause in its message. */
export function kafkaFailure(topic: string, error: unknown): QuantframeError {
  if (error instanceof QuantframeError) return error;
  return new QuantframeError('KAFKA_FAILED', `Kafka topic ${topic}: ${rootOf(error as Error).message}`, {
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
