import { QuantframeError } from '../../errors/error.js';

/** The array that a caller gave for the results of so many rows. */
export function checkOut(owner: string, out: unknown, rows: number): Float64Array {
  if (out instanceof Float64Array && out.length === rows) return out;
  throw new QuantframeError('BAD_OPTION', `The out of ${owner} must be a Float64Array of length ${rows}.`);
}

/** The inputs, with a copy of any whose rows `out` would overwrite before they are read. */
export function withoutOverlap(inputs: readonly Float64Array[], out: Float64Array): Float64Array[] {
  return inputs.map((input) => {
    const ahead = out.byteOffset - input.byteOffset;
    return input.buffer === out.buffer && ahead > 0 && ahead < input.byteLength ? input.slice() : input;
  });
}
