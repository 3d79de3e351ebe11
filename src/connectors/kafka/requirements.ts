import { clientSoftwareVersion } from '@platformatic/kafka';
import { QuantframeError } from '../../errors/error.js';

const isBefore = (version: string, least: string): boolean => version.localeCompare(least, 'en', { numeric: true }) < 0;

/**
 * Refuses a client that can lose messages, and a Node that the right client does not support. Client 1.35 drops
 * committed messages, or throws in a socket's handler, when a fetch has an aborted transaction that wrote nothing.
 */
export function checkRequirements(node: string = process.versions.node, client: string = clientSoftwareVersion): void {
  if (isBefore(node, isBefore(node, '23') ? '22.22' : '24.6')) {
    const needed = 'The Kafka connector needs Node 22.22, or 24.6 or later';
    throw new QuantframeError('OLD_NODE', `${needed}, as its client does. This is Node ${node}.`);
  }
  if (isBefore(client, '2.15')) {
    const problem = `The Kafka connector needs @platformatic/kafka 2.15 or later, and found ${client}.`;
    const remedy = 'Older clients can drop committed messages. Run: npm install @platformatic/kafka@2';
    throw new QuantframeError('OLD_PEER', `${problem} ${remedy}`);
  }
}
