import { zstdBinary } from '../../generated/zstd-binary.js';
import { fromHex } from '../../wasm/hex.js';
import { type Decompress, withZstdDecoder } from './zstd-decoder.js';

let module: object | undefined;

/** Zstandard's decoder as a `WebAssembly.Module`, compiled once for all threads. */
export function zstdModule(): object {
  return (module ??= new WebAssembly.Module(fromHex(zstdBinary)));
}

/** Runs synchronous work that decompresses Zstandard on this thread. */
export async function withZstd<T>(work: (decompress: Decompress) => T): Promise<T> {
  return withZstdDecoder(zstdModule(), work);
}
