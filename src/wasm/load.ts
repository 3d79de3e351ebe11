import { QuantframeError } from '../errors/error.js';
import { binary } from '../generated/binary.js';
import { bytesOf } from './bytes-as-text.js';
import { host } from './host.js';
import { Runtime } from './runtime.js';

let runtime: Runtime | undefined;

function compile(text: string): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytesOf(text));
  } catch (cause) {
    const remedy = "Allow 'wasm-unsafe-eval' in script-src, or call configure({ module }) with a compiled one.";
    throw new QuantframeError('NO_WEBASSEMBLY', `This host did not compile WebAssembly (${cause}). ${remedy}`, {
      cause,
    });
  }
}

/** An inlined binary, compiled, or else the configured module, which has every kernel. */
export function moduleOf(text: string): object {
  return host.module ?? compile(text);
}

/** The calling thread's runtime for formulas, which is made on first use. */
export function localRuntime(): Runtime {
  runtime ??= new Runtime(moduleOf(binary));
  return runtime;
}
