import type { DataType } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';
import type { DiskFile } from './disk-file.js';

/** Bytes that can be read from any position, any number of times. */
export interface SeekableSource extends ByteSource {
  readonly size: number;
  /** The whole content, if it is in the caller's memory. Whatever reads it after the call must have a copy. */
  readonly borrowed?: Uint8Array;
  /** Bytes `start` up to `end`. They may be the caller's own: never write to them. */
  read(start: number, end: number): Promise<Uint8Array>;
}

/** A value that the name of a folder gives to all rows of a file, as a column stores it. */
export interface PartitionValue {
  readonly name: string;
  readonly type: DataType;
  readonly stored: number | bigint | string | null;
}

/** One file, wherever it comes from. */
export interface ByteSource {
  /** Its path or file name, where it has one. */
  readonly name?: string;
  /** Its length in bytes, unless it is a stream. */
  readonly size?: number;
  /** When it was last written, if it is on disk. */
  readonly modified?: number;
  /** When its content or its attributes last changed. Unlike `modified`, no program can set this back. */
  readonly changed?: number;
  readonly partition?: readonly PartitionValue[];
  /** Where a worker can read it, if it is on disk. */
  readonly file?: DiskFile;
  /** If it is text that was made from a document's rows, the line of the first. Messages then count rows. */
  readonly firstRowLine?: number;
  /** Its content from the start, as bytes or as text that is already decoded. A stream gives it only once. */
  chunks(): AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
}

/** How messages refer to a source. */
export function labelOf({ name }: Pick<ByteSource, 'name'>): string {
  return name ?? 'The input';
}

/** A view for reading the bytes a word at a time. */
export function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

/** A source over bytes in memory, which are not copied. */
export function bytesSource(bytes: Uint8Array, name?: string): SeekableSource {
  return { name, size: bytes.length, chunks: () => [bytes], read: async (start, end) => bytes.subarray(start, end) };
}

/** A source over a Blob or a File. */
export function blobSource(blob: Blob, name?: string): SeekableSource {
  const read = async (start: number, end: number) => new Uint8Array(await blob.slice(start, end).arrayBuffer());
  return { name, size: blob.size, chunks: () => chunksOf(blob.stream()), read };
}

/** The chunks of a web stream, which Safari cannot iterate by itself. */
export async function* chunksOf<T>(stream: ReadableStream<T>): AsyncGenerator<T> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** The source itself if it can be read from any position, or else its whole content in memory. */
export async function seekable(source: ByteSource): Promise<SeekableSource> {
  if ('read' in source) return source as SeekableSource;
  // A Blob is a copy, so a stream may fill the same buffer again.
  const parts: Blob[] = [];
  for await (const chunk of source.chunks()) {
    if (typeof chunk !== 'string') parts.push(new Blob([chunk as BlobPart]));
    else throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is text, where bytes are needed.`);
  }
  return bytesSource(new Uint8Array(await new Blob(parts).arrayBuffer()), source.name);
}

/** The whole content. It may be the caller's own bytes: never write to them. */
export async function readAll(source: ByteSource): Promise<Uint8Array> {
  const whole = await seekable(source);
  return whole.read(0, whole.size);
}
