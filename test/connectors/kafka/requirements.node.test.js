import { expect, test } from 'vitest';
import { kafkaStream } from '../../../src/connectors/kafka/index.js';
import { checkRequirements } from '../../../src/connectors/kafka/requirements.js';

test.each(['20.19.0', '22.9.0', '22.21.1', '23.11.0', '24.5.0'])('refuses Node %s', (node) => {
  expect(() => checkRequirements(node, '2.15.0')).toThrow(`24.6 or later, as its client does. This is Node ${node}.`);
});

test.each(['1.35.0', '2.2.0', '2.14.9'])('refuses the client %s', (client) => {
  expect(() => checkRequirements('24.6.0', client)).toThrow(/2.15 or later.*npm install @platformatic\/kafka@2/);
});

test.each([
  ['22.22.0', '2.15.0'],
  ['24.6.0', '2.100.0'],
  ['24.10.0', '2.15.1'],
  ['26.0.0', '3.0.0'],
])('accepts Node %s with the client %s', (node, client) => {
  expect(() => checkRequirements(node, client)).not.toThrow();
});

test.runIf(process.versions.node.startsWith('20.'))('loads on Node 20, and refuses to make a stream there', () => {
  expect(() => kafkaStream({ brokers: ['localhost:9092'], topic: 'prices' })).toThrow(/needs Node 22.22/);
});
