import { QuantframeError } from '../../errors/error.js';
import { asBytes } from '../../wasm/bytes.js';
import { openPath } from './files.js';
import { withPartitionValues } from './hive.js';
import { quoted } from './messages.js';
import { type ByteSource, blobSource, bytesSource, chunksOf, type SeekableSource } from './source.js';

/** The content of one file. */
export type Content =
  | string
  | ArrayBufferLike
  | ArrayBufferView
  | Blob
  | Response
  | ReadableStream<Uint8Array | string>
  | AsyncIterable<Uint8Array | string>;

/** What readers take. A string is text: only `{ path }` and a `file:` URL reach the disk. `name` is the file's. */
export type Input =
  Content | URL | { readonly path: string | URL } | { readonly data: Content; readonly name?: string };

/** The files behind an input. */
export interface OpenedInput {
  readonly sources: ByteSource[];
  /** Whether it was a list or a folder, even of one file. */
  readonly several: boolean;
}

function borrowedSource(bytes: Uint8Array, name?: string): SeekableSource {
  return { ...bytesSource(bytes, name), borrowed: bytes };
}

function contentSource(data: Content, name?: string): ByteSource {
  if (typeof data === 'string') return { name, size: data.length, chunks: () => [data] };
  if (ArrayBuffer.isView(data)) return borrowedSource(asBytes(data), name);
  if (data instanceof Blob) return blobSource(data, name ?? (data as File).name);
  if (typeof data === 'object' && data !== null) {
    if ('byteLength' in data) return borrowedSource(new Uint8Array(data), name);
    if ('getReader' in data) return { name, chunks: () => chunksOf(data) };
    if (Symbol.asyncIterator in data) return { name, chunks: () => data };
    if ('ok' in data) {
      const url = data.url.replace(/[?#].*/, '') || undefined;
      if (data.ok) return contentSource(data.body ?? '', name ?? url);
      throw new QuantframeError('UNREADABLE_FILE', `Cannot read ${url ?? 'the response'}: status ${data.status}.`);
    }
  }
  const kinds = 'text, bytes, a Blob, a Response, a stream, a path, or a list of those';
  throw new QuantframeError('BAD_INPUT', `An input is ${kinds}, not ${Object.prototype.toString.call(data)}.`);
}

function openOne(input: Input, names: RegExp): { sources: ByteSource[]; folder?: boolean } {
  if (input instanceof URL) return openPath(input, names);
  // A path that was passed as text would otherwise be read as a header without rows.
  if (typeof input === 'string' && /^[^\r\n[{][^\r\n]*$/.test(input)) {
    const problem = `A string is read as CSV text, and ${quoted(input)} has no line break.`;
    throw new QuantframeError('BAD_INPUT', `${problem} To read a file or a folder, pass { path }.`);
  }
  // Node's file streams have a path too.
  if (typeof input === 'object' && input !== null && !(Symbol.asyncIterator in input) && !(input instanceof Blob)) {
    if ('data' in input) return { sources: [contentSource(input.data, input.name)] };
    if ('path' in input) return openPath(input.path, names);
  }
  return { sources: [contentSource(input as Content)] };
}

/** Finds the files of an input without reading them. `names` picks the files of a folder. */
export function openInput(input: Input | readonly Input[], names: RegExp): OpenedInput {
  const opened = (Array.isArray(input) ? input : [input]).map((one) => openOne(one, names));
  if (opened.length === 0) throw new QuantframeError('BAD_INPUT', 'The list of inputs is empty.');
  return {
    sources: withPartitionValues(opened.flatMap(({ sources }) => sources)),
    several: Array.isArray(input) || !!opened[0].folder,
  };
}
