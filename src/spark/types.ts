import { BIGINT, BOOLEAN, DATE, type DataType, FLOAT, INTEGER, STRING } from '../data/data-type.js';

/** The Spark types that travel between the adapter and this process, by their names in Spark SQL. */
const TRAVELLING = new Map<string, DataType>([
  ['double', FLOAT],
  ['int', INTEGER],
  ['bigint', BIGINT],
  ['boolean', BOOLEAN],
  ['string', STRING],
  ['date', DATE],
  ['timestamp', { kind: 'timestamp', unit: 'us', zone: 'UTC' }],
  ['timestamp_ntz', { kind: 'timestamp', unit: 'us' }],
]);

/** The type that a Spark column has here, if it has one. */
export function typeFromSpark(name: string): DataType | undefined {
  if (/^(float|void|decimal\(.*\))$/.test(name)) return FLOAT;
  return /^(tiny|small)int$/.test(name) ? INTEGER : TRAVELLING.get(name);
}

/** The Spark type in which a column travels. */
export function typeToSpark(type: DataType): string {
  if (type.kind === 'timestamp') return type.zone ? 'timestamp' : 'timestamp_ntz';
  return [...TRAVELLING].find(([, { kind }]) => kind === type.kind)?.[0] as string;
}
