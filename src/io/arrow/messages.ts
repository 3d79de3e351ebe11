// The messages of Arrow IPC. Slots are those of Message.fbs, File.fbs and Schema.fbs in Arrow's format.
//
// No library reads them here. Flechette and apache-arrow both trust every length, so that one wrong byte fills the
// heap, and both decompress every column at once, through a table of codecs that the whole program shares.
import { viewOf } from '../input/source.js';
import { FlatTable } from './flatbuffer.js';
import { type ArrowField, type ArrowType, nameOf } from './layout.js';

const KINDS = [undefined, 'schema', 'dictionary', 'batch'] as const;
const DEEPEST = 64;

/** A schema, a dictionary's values or a record batch. */
export interface IpcMessage {
  readonly kind: 'schema' | 'dictionary' | 'batch';
  readonly version: number;
  readonly header: FlatTable;
  readonly body: Uint8Array;
  /** The whole message, with its framing. */
  readonly bytes: Uint8Array;
}

/** The message at `start`, or none where a stream's end is marked, and the position after it. */
function messageAt(bytes: Uint8Array, start: number): { message?: IpcMessage; end: number } {
  const view = viewOf(bytes);
  const within = (at: number): number => {
    if (at <= bytes.length) return at;
    throw new Error('it ends inside a message');
  };
  // Since Arrow 0.15, a word of ones comes before each length.
  const from = within(within(start + 4) + (view.getInt32(start, true) === -1 ? 4 : 0));
  const to = within(from + view.getUint32(from - 4, true));
  if (to === from) return { end: to };
  const root = FlatTable.root(bytes.subarray(from, to));
  const kind = KINDS[root.integer(1, 1)];
  const header = root.table(2);
  if (!kind || !header) throw new Error('it has a message of an unknown kind');
  const end = within(to + Math.abs(root.integer(3, 8)));
  const body = bytes.subarray(to, end);
  return { message: { kind, version: root.integer(0, 2), header, body, bytes: bytes.subarray(start, end) }, end };
}

/** The messages of streams that follow one another, or of a file: its schema, its dictionaries and its batches. */
export function* messagesOf(bytes: Uint8Array): Generator<IpcMessage> {
  const hasMagic = (at: number): boolean => String.fromCharCode(...bytes.subarray(at, at + 6)) === 'ARROW1';
  if (!hasMagic(0)) {
    for (let at = 0; at < bytes.length; ) {
      const { message, end } = messageAt(bytes, at);
      if (message) yield message;
      at = end;
    }
    return;
  }
  const end = bytes.length - 10;
  if (end < 8 || !hasMagic(end + 4)) throw new Error('its footer is missing');
  const footerBytes = bytes.subarray(end - viewOf(bytes).getInt32(end, true), end);
  const footer = FlatTable.root(footerBytes);
  const header = footer.table(1);
  if (header)
    yield { kind: 'schema', version: footer.integer(0, 2), header, body: new Uint8Array(), bytes: footerBytes };
  for (const block of [...footer.list(2, 24), ...footer.list(3, 24)]) {
    const { message } = messageAt(bytes, footer.longAt(block));
    if (!message) throw new Error('its footer points to an empty message');
    yield message;
  }
}

function typeOf(typeId: number, stored: FlatTable | undefined): ArrowType {
  if (!stored) return { typeId };
  switch (nameOf({ typeId })) {
    case 'Int':
      return { typeId, bitWidth: stored.integer(0, 4), isSigned: stored.integer(1, 1) !== 0 };
    case 'Float':
      return { typeId, precision: stored.integer(0, 2) };
    case 'Decimal':
      return {
        typeId,
        precision: stored.integer(0, 4),
        scale: stored.integer(1, 4),
        bitWidth: stored.integer(2, 4, 128),
      };
    case 'Date':
      return { typeId, unit: stored.integer(0, 2, 1) };
    case 'Timestamp':
      return { typeId, unit: stored.integer(0, 2), timezone: stored.string(1) };
    case 'Union':
      return { typeId, mode: stored.integer(0, 2) };
    default:
      return { typeId };
  }
}

function fieldOf(field: FlatTable, depth: number): ArrowField {
  if (depth > DEEPEST) throw new Error(`its types are nested more than ${DEEPEST} deep`);
  const name = field.string(0);
  const children = field.tables(5).map((child) => fieldOf(child, depth + 1));
  const type = { ...typeOf(field.integer(2, 1), field.table(3)), children };
  const encoding = field.table(4);
  if (!encoding) return { name, type };
  const indices = { bitWidth: 32, isSigned: true, ...typeOf(2, encoding.table(1)) };
  return { name, type: { typeId: -1, id: encoding.integer(0, 8), indices, dictionary: type } };
}

/** The columns that a schema message declares. */
export function fieldsOf({ header }: IpcMessage): ArrowField[] {
  if (header.integer(0, 2) !== 0) throw new Error('it is big-endian');
  return header.tables(1).map((field) => fieldOf(field, 0));
}

/** The keys and values that a schema message has beside its columns. */
export function metadataOf({ header }: IpcMessage): Map<string, string> {
  return new Map(header.tables(2).map((pair) => [pair.string(0), pair.string(1)]));
}
