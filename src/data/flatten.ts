import { asBytes, setBytes } from '../wasm/bytes.js';
import { allocateLasting, allValid, type Chunk, isValid, setMissing } from './chunk.js';
import type { Column } from './column.js';
import { DictionaryBuilder } from './dictionary.js';
import { takeIntegers } from './take.js';

/** A chunk of text with each code replaced. A missing row's is arbitrary, so it must not reach a kernel. */
function recoded({ values, validity }: Chunk, codes: Int32Array): Int32Array {
  const own = values as Int32Array;
  if (!validity) return takeIntegers(codes, own);
  const result = new Int32Array(own.length);
  for (let row = 0; row < own.length; row++) result[row] = codes[own[row]];
  return result;
}

/** A column as one chunk, with one dictionary. It is copied only if it has several chunks. */
export function flatten({ type, chunks, length }: Column<unknown>): Chunk {
  if (chunks.length === 1) return chunks[0];
  const values = allocateLasting(type, length);
  const bytes = asBytes(values);
  const validity = chunks.some((chunk) => chunk.validity) ? allValid(length) : undefined;
  const merged = chunks.some(({ dictionary }) => dictionary !== chunks[0].dictionary) && new DictionaryBuilder();
  const recodings = new Map<readonly string[], Int32Array>();
  let offset = 0;
  for (const chunk of chunks) {
    const rows = chunk.values.length;
    if (merged && chunk.dictionary) {
      const codes = recodings.get(chunk.dictionary) ?? Int32Array.from(chunk.dictionary, (text) => merged.codeOf(text));
      recodings.set(chunk.dictionary, codes);
      (values as Int32Array).set(recoded(chunk, codes), offset);
    } else setBytes(bytes, asBytes(chunk.values), offset * values.BYTES_PER_ELEMENT);
    if (validity && chunk.validity) {
      for (let row = 0; row < rows; row++) if (!isValid(chunk.validity, row)) setMissing(validity, offset + row);
    }
    offset += rows;
  }
  if (type.kind !== 'string') return { values, validity };
  return { values, validity, dictionary: merged ? merged.strings : (chunks[0]?.dictionary ?? []) };
}
