// apache-arrow trusts its input: it takes some cuts for the end of the data, and one wrong length in the metadata
// makes it fill the heap. So the framing and the lengths are checked first. Slots are those of Arrow's .fbs files.
import { viewOf } from '../input/source.js';

const [SCHEMA, DICTIONARY_BATCH, RECORD_BATCH] = [1, 2, 3];
const DEEPEST = 64;

/** A flatbuffer. Positions are in bytes, with 0 for something absent, and reading outside it throws. */
class Flatbuffer {
  readonly view: DataView;
  /** Sound metadata has fewer list elements than bytes. */
  #elementsLeft: number;

  constructor(bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.#elementsLeft = bytes.length;
  }

  follow(at: number): number {
    return at + this.view.getInt32(at, true);
  }

  slot(table: number, slot: number): number {
    const layout = table - this.view.getInt32(table, true);
    const entry = 4 + 2 * slot;
    const offset = entry < this.view.getInt16(layout, true) ? this.view.getInt16(layout + entry, true) : 0;
    return offset && table + offset;
  }

  child(table: number, slot: number): number {
    const at = this.slot(table, slot);
    return at && this.follow(at);
  }

  list(table: number, slot: number, width = 4): number[] {
    const at = this.child(table, slot);
    const length = at && this.view.getUint32(at, true);
    if ((this.#elementsLeft -= length) < 0) throw new Error('its metadata has an impossible length');
    return Array.from({ length }, (_, i) => at + 4 + i * width);
  }
}

function verifyFields(buffer: Flatbuffer, fields: number[], depth: number): void {
  if (depth > DEEPEST) throw new Error(`its types are nested more than ${DEEPEST} deep`);
  for (const field of fields.map((at) => buffer.follow(at))) {
    buffer.list(field, 6);
    verifyFields(buffer, buffer.list(field, 5), depth + 1);
  }
}

function verifySchema(buffer: Flatbuffer, schema: number): void {
  const endianness = buffer.slot(schema, 0);
  if (endianness && buffer.view.getInt16(endianness) !== 0) throw new Error('it is big-endian');
  buffer.list(schema, 2);
  verifyFields(buffer, buffer.list(schema, 1), 0);
}

/** Checks the message at `start`, and gives the position after it. */
function verifyMessage(bytes: Uint8Array, start: number): number {
  const view = viewOf(bytes);
  const within = (at: number): number => {
    if (at <= bytes.length) return at;
    throw new Error('it ends inside a message');
  };
  // Since Arrow 0.15, a word of ones comes before each length.
  const from = within(within(start + 4) + (view.getInt32(start, true) === -1 ? 4 : 0));
  const to = within(from + view.getUint32(from - 4, true));
  if (to === from) return to;
  const buffer = new Flatbuffer(bytes.subarray(from, to));
  const message = buffer.follow(0);
  const [kind, header] = [buffer.view.getUint8(buffer.slot(message, 1)), buffer.child(message, 2)];
  buffer.list(message, 4);
  if (kind === SCHEMA) verifySchema(buffer, header);
  else if (kind !== DICTIONARY_BATCH && kind !== RECORD_BATCH) throw new Error('it has a message of an unknown kind');
  else for (const slot of [1, 2, 4]) buffer.list(kind === RECORD_BATCH ? header : buffer.child(header, 1), slot);
  const bodyLength = buffer.slot(message, 3);
  return within(to + (bodyLength && Number(buffer.view.getBigUint64(bodyLength, true))));
}

/** Throws unless apache-arrow can safely be given the IPC file or stream. */
export function verifyIpc(bytes: Uint8Array): void {
  const marked = (at: number): boolean => String.fromCharCode(...bytes.subarray(at, at + 6)) === 'ARROW1';
  if (!marked(0)) {
    for (let at = 0; at < bytes.length; ) at = verifyMessage(bytes, at);
    return;
  }
  const end = bytes.length - 10;
  if (end < 8 || !marked(end + 4)) throw new Error('its footer is missing');
  const buffer = new Flatbuffer(bytes.subarray(end - viewOf(bytes).getInt32(end, true), end));
  const footer = buffer.follow(0);
  verifySchema(buffer, buffer.child(footer, 1));
  for (const block of [...buffer.list(footer, 2, 24), ...buffer.list(footer, 3, 24)]) {
    const start = Number(buffer.view.getBigUint64(block, true));
    if (verifyMessage(bytes, start) <= start + 8) throw new Error('its footer points to an empty message');
  }
}
