// Adaptive lossless floating-point (Afroozeh, Kuffo and Boncz, 2023): vectors of decimals that are scaled to integers
// and bit-packed, with exceptions for the values that would not survive it.
import { asBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { runKernelIn } from '../../wasm/tables.js';
import { viewOf } from '../input/source.js';
import { ByteReader } from './byte-reader.js';

function decodeVector(runtime: Runtime, reader: ByteReader, out: Float32Array | Float64Array): void {
  const size = out.BYTES_PER_ELEMENT;
  const round = size === 4 ? Math.fround : Number;
  const shrink = round(Number(`1e-${reader.byte()}`));
  const grow = round(Number(`1e${reader.byte()}`));
  const header = viewOf(reader.take(3 + size));
  const exceptions = header.getUint16(0, true);
  const base = size === 4 ? BigInt(header.getInt32(2, true)) : header.getBigInt64(2, true);
  const width = header.getUint8(2 + size);
  if (width > 8 * size) throw new RangeError('a page has an impossible bit width');
  const offsets = new BigInt64Array(out.length);
  runKernelIn(
    runtime,
    'unpackLongs',
    { reads: [reader.take(Math.ceil((out.length * width) / 8))], writes: [offsets] },
    width,
    out.length,
  );
  for (let i = 0; i < out.length; i++)
    out[i] = round(round(Number(BigInt.asIntN(8 * size, base + offsets[i]))) * grow) * shrink;
  const positions = viewOf(reader.take(2 * exceptions));
  for (let i = 0; i < exceptions; i++) asBytes(out).set(reader.take(size), size * positions.getUint16(2 * i, true));
}

/** `count` floats of four or eight bytes. */
export function decodeAlp(
  runtime: Runtime,
  reader: ByteReader,
  count: number,
  width: number,
): Float32Array | Float64Array {
  const header = viewOf(reader.take(7));
  if (header.getUint16(0) !== 0 || header.getInt32(3, true) !== count) throw new RangeError('an ALP page is malformed');
  const vectorLength = 2 ** header.getUint8(2);
  const body = reader.take();
  const values = width === 4 ? new Float32Array(count) : new Float64Array(count);
  for (let at = 0, vector = 0; at < count; at += vectorLength, vector++) {
    const start = viewOf(body).getUint32(4 * vector, true);
    decodeVector(runtime, new ByteReader(body.subarray(start)), values.subarray(at, at + vectorLength));
  }
  return values;
}
