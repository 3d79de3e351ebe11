// Parquet records only whether a time is in UTC. pyarrow and Polars keep its zone in an Arrow schema beside the data.
import type { KeyValue } from 'hyparquet';
import type { DataType, Field } from '../../data/data-type.js';
import { fieldsOf, messagesOf } from '../arrow/messages.js';

const KEY = 'ARROW:schema';

const zoneOf = (type?: DataType): string | undefined => (type?.kind === 'timestamp' ? type.zone : undefined);

/** The schema with the zones that the file's metadata gives its times. */
export function withZones(schema: Field[], metadata: ReadonlyMap<string, string | undefined>): Field[] {
  const encoded = metadata.get(KEY);
  if (!encoded || !schema.some(({ type }) => zoneOf(type))) return schema;
  try {
    const [message] = messagesOf(Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0)));
    const zones = new Map(fieldsOf(message).map(({ name, type }) => [name, type.timezone]));
    return schema.map(({ name, type }) => {
      const zone = zoneOf(type) && zones.get(name);
      return { name, type: zone ? { ...type, zone } : type };
    });
  } catch {
    // The instants are right without it.
    return schema;
  }
}

/** The metadata that records a schema's zones, if it has any but UTC. */
export async function zoneMetadata(schema: readonly Field[]): Promise<KeyValue[] | undefined> {
  if (schema.every(({ type }) => (zoneOf(type) ?? 'UTC') === 'UTC')) return undefined;
  const bytes = (await import('../arrow/write.js')).schemaIpc(schema, { plainStrings: true });
  return [{ key: KEY, value: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) }];
}
