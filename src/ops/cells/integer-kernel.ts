import { allValid, type Chunk, isValid, setMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { halvesOf } from '../../data/int64.js';
import { inSlices, type Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import type { RowKernel } from '../../generated/bindings.js';
import { localRuntime } from '../../wasm/load.js';
import type { Runtime } from '../../wasm/runtime.js';

/** The high half of the values that assembly/kernels/integer.ts reserves. A low half of 0 is missing, and 1 overflow. */
const RESERVED = -(2 ** 31);

function place(runtime: Runtime, { values, validity }: Chunk): number {
  const address = runtime.place(halvesOf(values as BigInt64Array));
  if (values instanceof Float64Array) return address;
  const halves = runtime.i32.subarray(address / 4);
  for (let row = 0; row < values.length; row++) {
    // The lowest integer must not pass for a missing one.
    if (isValid(validity, row)) {
      if (halves[2 * row + 1] === RESERVED && halves[2 * row] === 0) halves[2 * row] = 1;
      continue;
    }
    halves[2 * row] = 0;
    halves[2 * row + 1] = RESERVED;
  }
  return address;
}

function withValidity(halves: Int32Array): Chunk {
  const values = new BigInt64Array(halves.buffer);
  let validity: Uint8Array | undefined;
  for (let row = 0; row < values.length; row++) {
    if (halves[2 * row + 1] !== RESERVED || halves[2 * row] !== 0) continue;
    halves[2 * row + 1] = 0;
    setMissing((validity ??= allValid(values.length)), row);
  }
  return { values, validity };
}

/** Runs a kernel of assembly/kernels/integer.ts. Its operands and result are 64-bit columns, or floats for conditions. */
export function* applyIntegerKernel(kernel: RowKernel, type: DataType, operands: readonly Column[]): Work<Column> {
  const [runtime, chunks] = [localRuntime(), [] as Chunk[]];
  yield* inSlices(operands[0].length, (from, to) =>
    runtime.scoped(() => {
      const [a, b = a, c = a] = operands.map((column) => place(runtime, flatten(column.slice(from, to))));
      runtime.kernel(kernel)(a, a, b, c, to - from);
      if (runtime.kernel('takeOverflow')()) {
        throw new QuantframeError(
          'INTEGER_OVERFLOW',
          "A bigint overflowed 64 bits. Cast it to 'float' to round instead.",
        );
      }
      const halves = runtime.i32.slice(a / 4, a / 4 + 2 * (to - from));
      chunks.push(type.kind === 'float' ? { values: new Float64Array(halves.buffer) } : withValidity(halves));
    }),
  );
  return new Column(type, chunks);
}
