import { isBytes } from '../../data/realms.js';
import { QuantframeError } from '../../errors/error.js';
import { whatElse } from './not-a-table.js';
import { type ByteSource, chunksOf, labelOf, type SeekableSource } from './source.js';

/** What the first bytes of a file say that it is. */
export type FileKind = 'csv' | 'json' | 'workbook' | 'arrow' | 'parquet';

/** Enough to tell text from other data, and for most headers. */
const SIGNATURE_BYTES = 512;
const JSON_START = /^(\xef\xbb\xbf|\ufeff)?\s*(\[\s*(\{\s*["}]|\[|\]\s*$)|\{\s*")/;
const WORKBOOK_PART = /\[Content_Types\]\.xml|(xl|_rels|docProps)\//;

/** The first bytes, one character each, and a source that still has them. */
async function peek(source: ByteSource): Promise<[string, ByteSource]> {
  if ('read' in source) {
    const start = await (source as SeekableSource).read(0, SIGNATURE_BYTES);
    return [String.fromCharCode.apply(undefined, start as unknown as number[]), source];
  }
  const rest = (async function* () {
    yield* source.chunks();
  })();
  const seen: (Uint8Array | string)[] = [];
  let head = '';
  while (head.length < SIGNATURE_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    // A stream may fill the same buffer again.
    seen.push(isBytes(value) ? new Uint8Array(value) : value);
    if (typeof value !== 'string' && !isBytes(value)) {
      throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is a stream of something other than bytes or text.`);
    }
    head +=
      typeof value === 'string'
        ? value.slice(0, SIGNATURE_BYTES)
        : String.fromCharCode(...value.subarray(0, SIGNATURE_BYTES));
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
export async function identify(original: ByteSource, encoding = ''): Promise<{ kind: FileKind; source: ByteSource }> {
  let [head, source] = await peek(original);
  if (head.startsWith('\x1f\x8b')) {
    const packed = source;
    [head, source] = await peek({ name: packed.name, chunks: () => gunzip(packed) });
  }
  if (head.startsWith('PAR1\x15')) return { kind: 'parquet', source };
  if (head.startsWith('ARROW1\0') || head.startsWith('\xff\xff\xff\xff')) return { kind: 'arrow', source };
  if (head.startsWith('PK\x03\x04') && (WORKBOOK_PART.test(head) || /\.xls[xm]$/i.test(source.name ?? '')))
    return { kind: 'workbook', source };
  const other = whatElse(head, /16|ucs|unicode/i.test(encoding));
  if (other) throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is ${other}`);
  return {
    kind: JSON_START.test(head) || /\.(jsonl?|ndjson)(\.gz)?$/i.test(source.name ?? '') ? 'json' : 'csv',
    source,
  };
}
