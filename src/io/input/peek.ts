import { QuantframeError } from '../../errors/error.js';
import { type ByteSource, chunksOf, labelOf, type SeekableSource } from './source.js';

/** What the first bytes of a file say that it is. */
export type FileKind = 'csv' | 'arrow' | 'parquet';

const SIGNATURE_BYTES = 8;

/** The first bytes, one character each, and a source that still has them. */
async function peek(source: ByteSource): Promise<[string, ByteSource]> {
  if ('read' in source)
    return [String.fromCharCode(...(await (source as SeekableSource).read(0, SIGNATURE_BYTES))), source];
  const rest = (async function* () {
    yield* source.chunks();
  })();
  const seen: (Uint8Array | string)[] = [];
  let head = '';
  while (head.length < SIGNATURE_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    // A stream may fill the same buffer again.
    seen.push(value instanceof Uint8Array ? new Uint8Array(value) : value);
    if (typeof value === 'string') break;
    if (!(value instanceof Uint8Array)) {
      throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is a stream of something other than bytes or text.`);
    }
    head += String.fromCharCode(...value.subarray(0, SIGNATURE_BYTES));
  }
  async function* chunks(): AsyncGenerator<Uint8Array | string> {
    try {
      yield* seen;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return [head, { ...source, chunks }];
}

async function* gunzip(source: ByteSource): AsyncGenerator<Uint8Array> {
  const packed = (async function* () {
    yield* source.chunks();
  })();
  const stream = new ReadableStream({
    async pull(controller) {
      const { done, value } = await packed.next();
      if (done) controller.close();
      else controller.enqueue(new Uint8Array(value as Uint8Array));
    },
    cancel: async () => void (await packed.return(undefined)),
  });
  try {
    yield* chunksOf(stream.pipeThrough(new DecompressionStream('gzip')));
  } catch (cause) {
    if (cause instanceof QuantframeError) throw cause;
    throw new QuantframeError('UNREADABLE_FILE', `${labelOf(source)} is a damaged or incomplete gzip file.`, { cause });
  }
}

/** The kind of a file, and the source to read it from, which is unpacked if the file is gzipped. */
export async function identify(original: ByteSource): Promise<{ kind: FileKind; source: ByteSource }> {
  let [head, source] = await peek(original);
  if (head.startsWith('\x1f\x8b')) {
    const packed = source;
    [head, source] = await peek({ name: packed.name, chunks: () => gunzip(packed) });
  }
  if (head.startsWith('PK\x03\x04') || head.startsWith('\xd0\xcf\x11\xe0')) {
    throw new QuantframeError(
      'BAD_INPUT',
      `${labelOf(source)} is a workbook or a zip archive. Save it as CSV, or unpack it.`,
    );
  }
  if (head.startsWith('PAR1\x15')) return { kind: 'parquet', source };
  return { kind: head.startsWith('ARROW1\0') || head.startsWith('\xff\xff\xff\xff') ? 'arrow' : 'csv', source };
}
