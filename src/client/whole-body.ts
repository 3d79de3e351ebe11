const CONTINUATION = -1;
/** Where `bodyLength`, the fourth field of Arrow's Message, is listed in its FlatBuffers vtable. */
const BODY_LENGTH_SLOT = 10;

function bodyLengthOf(view: DataView, metadata: number): number {
  const table = metadata + view.getUint32(metadata, true);
  const vtable = table - view.getInt32(table, true);
  const field = view.getUint16(vtable, true) > BODY_LENGTH_SLOT ? view.getUint16(vtable + BODY_LENGTH_SLOT, true) : 0;
  return field === 0 ? 0 : Number(view.getBigUint64(table + field, true));
}

/**
 * Throws unless an Arrow IPC stream reaches its end-of-stream marker. Arrow's readers take a stream that stops between
 * two batches for a whole one. The messages are walked, since a batch's data may end in the marker's bytes.
 * See https://arrow.apache.org/docs/format/Columnar.html#encapsulated-message-format.
 */
function checkArrowStream(buffer: ArrayBuffer): void {
  const view = new DataView(buffer);
  for (let at = 0; at + 8 <= view.byteLength && view.getInt32(at, true) === CONTINUATION; ) {
    const metadataLength = view.getUint32(at + 4, true);
    if (metadataLength === 0) return;
    if (at + 8 + metadataLength > view.byteLength) break;
    at += 8 + metadataLength + bodyLengthOf(view, at + 8);
  }
  throw new SyntaxError('The Arrow stream has no end.');
}

/**
 * A body as Arrow bytes or as parsed JSON. It throws a SyntaxError if the body is cut short, which HTTP cannot always
 * tell: a proxy that speaks HTTP/1.0 to the server takes the server's death for the end of its answer.
 */
export async function wholeBody(body: Blob, format: 'arrow' | 'json'): Promise<unknown> {
  if (format === 'json') return JSON.parse(await body.text());
  const buffer = await body.arrayBuffer();
  checkArrowStream(buffer);
  return new Uint8Array(buffer);
}
