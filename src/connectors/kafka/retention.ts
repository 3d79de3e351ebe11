import { QuantframeError } from '../../errors/error.js';
import { settingsOf } from './cluster.js';
import type { ClusterOptions } from './options.js';

/**
 * Refuses a dataset's topic if it is compacted. Its messages are keyed by id, so compaction would leave each id only
 * its newest change. A user who may not read the settings is let through: the reader stops at any offset that is gone.
 */
export async function checkNotCompacted(cluster: ClusterOptions, topic: string): Promise<void> {
  const policy = (await settingsOf(cluster, topic))?.['cleanup.policy'];
  if (!policy?.includes('compact')) return;
  const problem = `${topic} has cleanup.policy=${policy}, which drops all but the newest message of each key.`;
  const remedy = 'Set cleanup.policy=delete, with retention.ms=-1 if the topic is to hold the whole history.';
  throw new QuantframeError('UNSAFE_TOPIC', `${problem} ${remedy}`);
}

/** Refuses a topic for the replicas' log unless it keeps writes for ever. Each has its own key, so compaction does. */
export async function checkNeverExpires(cluster: ClusterOptions, topic: string): Promise<void> {
  const settings = await settingsOf(cluster, topic);
  if (!settings) {
    const problem = `The settings of ${topic} cannot be read, so it is not known to keep acknowledged writes.`;
    throw new QuantframeError('UNSAFE_TOPIC', `${problem} Grant the right DescribeConfigs on it.`);
  }
  const limit = ['retention.ms', 'retention.bytes'].find((name) => Number(settings[name]) >= 0);
  if (!limit || !settings['cleanup.policy']?.includes('delete')) return;
  const found = `cleanup.policy=${settings['cleanup.policy']} and ${limit}=${settings[limit]}`;
  const problem = `${topic} has ${found}, so acknowledged writes would expire.`;
  throw new QuantframeError('UNSAFE_TOPIC', `${problem} Set cleanup.policy=compact.`);
}
