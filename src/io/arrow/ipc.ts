import { QuantframeError } from '../../errors/error.js';
import { damaged } from '../decoding/problems.js';
import type { Decompress } from '../decoding/zstd-decoder.js';
import { viewOf } from '../input/source.js';
import type { FlatTable } from './flatbuffer.js';
import {
  type ArrowArray,
  type ArrowDictionary,
  type ArrowField,
  type ArrowType,
  BUFFER_COUNTS,
  nameOf,
} from './layout.js';
import { decodeLz4Frame } from './lz4-frame.js';
import { fieldsOf, type IpcMessage, messagesOf, metadataOf } from './messages.js';
import type { ArrowData, Lazy, RecordBatch } from './source.js';

const CODECS = ['lz4', 'zstd'] as const;
/** The version of the metadata in which unions lost their validity bitmap. */
const V5 = 4;

/** A column of a record batch as it is stored, which may be compressed. */
interface StoredArray {
  readonly length: number;
  readonly nullCount: number;
  readonly buffers: Uint8Array[];
}

/** The top-level arrays of a record batch, which lists its arrays and their buffers depth first. */
function storedArrays(batch: FlatTable, { body, version }: IpcMessage, types: readonly ArrowType[]): StoredArray[] {
  const nodes = batch.list(1, 16).values();
  const regions = batch.list(2, 16).values();
  const variadicCounts = batch.list(4, 8).values();
  const next = (list: Iterator<number>): number[] => {
    const { done, value: at } = list.next();
    if (done) throw new Error('a batch has less than its schema needs');
    return list === variadicCounts ? [batch.longAt(at)] : [batch.longAt(at), batch.longAt(at + 8)];
  };
  const visit = (type: ArrowType): StoredArray => {
    const name = nameOf(type.indices ?? type);
    if (!name) {
      const problem = `A column has the Arrow type number ${type.typeId}, which can be neither read nor skipped.`;
      throw new QuantframeError('UNSUPPORTED_TYPE', `${problem} Write the data without that column.`);
    }
    const [length, nullCount] = next(nodes);
    let count = BUFFER_COUNTS[name];
    if (name === 'Union') count += Number(type.mode === 1) + Number(version < V5);
    if (name === 'Utf8View' || name === 'BinaryView') count += next(variadicCounts)[0];
    const buffers = [];
    while (buffers.length < count) {
      const [start, size] = next(regions);
      if (start < 0 || size < 0 || start + size > body.length) throw new Error('a buffer is outside its batch');
      buffers.push(body.subarray(start, start + size));
    }
    for (const child of type.children ?? []) visit(child.type);
    return { length, nullCount, buffers };
  };
  return types.map(visit);
}

/** A compressed buffer starts with its original length, or with -1 if it was left as it is. */
function decompress(buffer: Uint8Array, codec: 'lz4' | 'zstd', zstd?: Decompress): Uint8Array {
  if (buffer.length === 0) return buffer;
  const length = Number(viewOf(buffer).getBigInt64(0, true));
  const frame = buffer.subarray(8);
  if (length === -1 || frame.length === 0) return frame;
  // apache-arrow 21 writes the compressed length there by mistake.
  return zstd && codec === 'zstd' ? zstd(frame, length === frame.length ? undefined : length) : decodeLz4Frame(frame);
}

function once<T>(make: Lazy<T>): Lazy<T> {
  let made: T | undefined;
  return (zstd) => (made ??= make(zstd));
}

/** Follows the messages of a file or stream, in which a batch refers to the dictionaries before it. */
class IpcReader {
  fields: ArrowField[] | undefined;
  metadata: Map<string, string> | undefined;
  readonly batches: RecordBatch[] = [];
  readonly codecs = new Set<'lz4' | 'zstd'>();
  readonly #dictionaries = new Map<unknown, { parts: Lazy<ArrowArray>[]; whole: Lazy<ArrowDictionary> }>();

  add(message: IpcMessage): void {
    if (message.kind === 'schema') {
      const fields = fieldsOf(message);
      if (JSON.stringify(fields) !== JSON.stringify((this.fields ??= fields))) {
        throw new Error('its columns change part of the way through');
      }
      this.metadata ??= metadataOf(message);
      this.#dictionaries.clear();
    } else if (!this.fields) throw new Error('it has no schema');
    else if (message.kind === 'dictionary') this.#addDictionary(message, this.fields);
    else
      this.batches.push(
        this.#batchOf(
          message.header,
          message,
          this.fields.map(({ type }) => type),
        ),
      );
  }

  #addDictionary(message: IpcMessage, fields: readonly ArrowField[]): void {
    const id = message.header.integer(0, 8);
    const type = fields.find((field) => field.type.id === id)?.type.dictionary;
    const batch = message.header.table(1);
    // The others belong to nested columns, which are never read.
    if (!type || !batch) return;
    const isDelta = message.header.integer(2, 1) !== 0;
    const earlier = (isDelta && this.#dictionaries.get(id)?.parts) || [];
    const parts = [...earlier, once(this.#batchOf(batch, message, [type]).arrays[0])];
    this.#dictionaries.set(id, { parts, whole: once((zstd) => ({ data: parts.map((part) => part(zstd)) })) });
  }

  #batchOf(batch: FlatTable, message: IpcMessage, types: readonly ArrowType[]): RecordBatch {
    const rows = batch.integer(0, 8);
    const compression = batch.table(3);
    const codec = compression && CODECS[compression.integer(0, 1)];
    if (compression && !codec) throw new Error('it has an unknown compression');
    if (codec) this.codecs.add(codec);
    const arrays = storedArrays(batch, message, types).map(({ length, nullCount, buffers }, i): Lazy<ArrowArray> => {
      if (length !== rows || rows < 0) throw new Error('a column is not as long as its batch');
      const type = types[i];
      const dictionary = this.#dictionaries.get(type.id)?.whole;
      return (zstd) => {
        const [nullBitmap, second, ...rest] = codec
          ? buffers.map((buffer) => decompress(buffer, codec, zstd))
          : buffers;
        const values = nameOf(type)?.endsWith('Utf8') ? rest[0] : second;
        const layout = { nullBitmap, values, valueOffsets: second, variadicBuffers: rest };
        return { type, length, offset: 0, nullCount, ...layout, dictionary: dictionary?.(zstd) };
      };
    });
    return { rows, arrays };
  }
}

/** The record batches of an IPC file or stream. Those that are not compressed are views of `bytes`. */
export function parseIpc(bytes: Uint8Array, name: string): ArrowData {
  try {
    const reader = new IpcReader();
    for (const message of messagesOf(bytes)) reader.add(message);
    const { fields, metadata, batches, codecs } = reader;
    if (!fields) throw new Error('it has no schema');
    return { name, fields, metadata, batches, codecs };
  } catch (error) {
    throw damaged(name, 'Arrow data', error);
  }
}
