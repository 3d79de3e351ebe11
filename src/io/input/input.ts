import { QuantframeError } from '../../errors/error.js';
import { isFolder, openPath } from './files.js';
import { quoted } from './messages.js';
import { type ByteSource, blobSource, bytesSource, chunksOf } from './source.js';

/** The names of files that hold data. */
export const DATA_FILES = /\.((csv|tsv)(\.gz)?|arrows?|feather|ipc|parquet|pq)$/i;

/** The content of one file. A string here is always its text. */
export type Content =
  | string
  | ArrayBufferLike
  | ArrayBufferView
  | Blob
  | Response
  | ReadableStream<Uint8Array | string>
  | AsyncIterable<Uint8Array | string>;

/**
 * What readers take. A bare string is a path only if it is one line that names a data file, such as `prices.csv`, or a
 * folder. `{ path }` is always a path. `{ data }` never is, so use it for text that others send.
 */
export type Input =
  Content | URL | { readonly path: string | URL } | { readonly data: Content; readonly name?: string };

/** The files behind an input. */
export interface OpenedInput {
  readonly sources: ByteSource[];
  /** Whether it was a list or a folder, even of one file. */
  readonly several: boolean;
}

function contentSource(data: Content, name?: string): ByteSource {
  if (typeof data === 'string') return { name, size: data.length, chunks: () => [data] };
  if (ArrayBuffer.isView(data)) return bytesSource(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), name);
  if (data instanceof Blob) return blobSource(data, name ?? (data as File).name);
  if (typeof data === 'object' && data !== null) {
    if ('byteLength' in data) return bytesSource(new Uint8Array(data), name);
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

/** A string may be text that someone else sent, so it must never reach a file of keys or settings. */
function isPath(text: string): boolean {
  if (!/^[^\r\n]+$/.test(text)) return false;
  if (DATA_FILES.test(text) || /^https?:\/\//.test(text) || isFolder(text)) return true;
  if (/[,;\t|]/.test(text)) return false;
  const problem = `${quoted(text)} is neither CSV text, a folder, nor a name that ends like .csv, .arrow or .parquet.`;
  throw new QuantframeError('BAD_INPUT', `${problem} Pass { path } for any other file, or { data } for text.`);
}

function openOne(input: Input, names: RegExp): { sources: ByteSource[]; folder?: boolean } {
  if (input instanceof URL || (typeof input === 'string' && isPath(input))) return openPath(input, names);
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
  return { sources: opened.flatMap(({ sources }) => sources), several: Array.isArray(input) || !!opened[0].folder };
}
