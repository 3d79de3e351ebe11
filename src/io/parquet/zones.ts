// Parquet records only whether a time is in UTC. pyarrow and Polars keep its zone in an Arrow schema beside the data.
import type { KeyValue } from 'hyparquet';
import type { DataType, Field } from '../../data/data-type.js';

const KEY = 'ARROW:schema';

const zoneOf = (type?: DataType): string | undefined => (type?.kind === 'timestamp' ? type.zone : undefined);

/** The schema with the zones that the file's metadata gives its times. */
export async function withZones(schema: Field[], metadata: readonly KeyValue[] = []): Promise<Field[]> {
  const encoded = metadata.find(({ key }) => key === KEY)?.value;
  if (!encoded || !schema.some(({ type }) => zoneOf(type))) return schema;
  const { MessageReader } = await import('apache-arrow');
  try {
    const stored = new MessageReader(Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0))).readSchema();
    const zones = new Map(stored?.fields.map(({ name, type }) => [name, type.timezone]));
    return schema.map(({ name, type }) => {
      const zone = zoneOf(type) && zones.get(name);
      return { name, type: zone ? { ...type, zone } : type };
    });
  } catch {
    // The instants are right without it, and it may describe other columns that apache-arrow does not know.
    return schema;
  }
}

/** The metadata that records a schema's zones, if it has any but UTC. */
export async function zoneMetadata(schema: readonly Field[]): Promise<KeyValue[] | undefined> {
  if (schema.every(({ type }) => (zoneOf(type) ?? 'UTC') === 'UTC')) return undefined;
  const [arrow, { typeToArrow }] = await Promise.all([import('apache-arrow'), import('../arrow/types.js')]);
  const fields = schema.map(({ name, type }) => {
    return new arrow.Field(name, type.kind === 'string' ? new arrow.Utf8() : typeToArrow(type), true);
  });
  const bytes = arrow.tableToIPC(new arrow.Table(new arrow.Schema(fields), []), 'stream');
  return [{ key: KEY, value: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) }];
}
