import { QuantframeError } from '../../errors/error.js';
import { CALL } from '../../generated/bindings.js';
import type { GroupOperation } from '../../plan/program.js';
import type { Runtime } from '../../wasm/runtime.js';

/** Does for a user's JavaScript function what a kernel does: one result for each row of each group of a call. */
export function runScript(runtime: Runtime, script: Extract<GroupOperation, { kind: 'script' }>, call: number): void {
  const word = (address: number, index: number): number => runtime.i32[address / 4 + index] >>> 0;
  const field = (offset: number): number => word(call + offset, 0);
  for (let group = 0; group < field(CALL.groups); group++) {
    const [begin, end] = [word(field(CALL.begins), group), word(field(CALL.ends), group)];
    if (begin === end) continue;
    const inputs = Array.from({ length: field(CALL.arity) }, (_, index) => {
      const column = word(field(CALL.inputs), index) / 8;
      return runtime.f64.slice(column + begin, column + end);
    });
    const results = script.run(...([...inputs, ...script.args] as never[]));
    if (results?.length !== end - begin) {
      const given = results?.length === undefined ? 'no array' : `${results.length} values`;
      throw new QuantframeError('BAD_RESULT', `${script.name} was given ${end - begin} rows, and returned ${given}.`);
    }
    const out = field(CALL.out) / 8 + begin;
    for (let row = 0; row < results.length; row++) runtime.f64[out + row] = Number(results[row] ?? Number.NaN);
  }
}
