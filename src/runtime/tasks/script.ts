import { QuantframeError } from '../../errors/error.js';
import type { GroupOperation } from '../../plan/program.js';
import type { Runtime } from '../../wasm/runtime.js';
import { CALL } from './call.js';

/** Does for a user's JavaScript function what a kernel does: one result for each row of each group of a call. */
export function runScript(runtime: Runtime, script: Extract<GroupOperation, { kind: 'script' }>, call: number): void {
  const word = (address: number, index: number): number => runtime.i32[address / 4 + index] >>> 0;
  for (let group = 0; group < word(call, CALL.groups); group++) {
    const [begin, end] = [word(word(call, CALL.begins), group), word(word(call, CALL.ends), group)];
    if (begin === end) continue;
    const inputs = Array.from({ length: word(call, CALL.arity) }, (_, index) => {
      const column = word(word(call, CALL.inputs), index) / 8;
      return runtime.f64.slice(column + begin, column + end);
    });
    const results = script.run(...([...inputs, ...script.args] as never[]));
    if (results?.length !== end - begin) {
      const given = results?.length === undefined ? 'no array' : `${results.length} values`;
      throw new QuantframeError('BAD_RESULT', `${script.name} was given ${end - begin} rows, and returned ${given}.`);
    }
    const out = word(call, CALL.out) / 8 + begin;
    for (let row = 0; row < results.length; row++) runtime.f64[out + row] = Number(results[row] ?? Number.NaN);
  }
}
