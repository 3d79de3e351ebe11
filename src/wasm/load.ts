import { QuantframeError } from '../errors/error.js';
import { binary } from '../generated/binary.js';
import { bytesOf } from './bytes-as-text.js';
import { host } from './host.js';
import { Runtime } from './runtime.js';

let runtime: Runtime | undefined;

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytesOf(binary));
  } catch (cause) {
    const remedy = "Allow 'wasm-unsafe-eval' in script-src, or call configure({ module }) with a compiled one.";
    throw new QuantframeError('NO_WEBASSEMBLY', `This host did not compile WebAssembly (${cause}). ${remedy}`, {
      cause,
    });
  }
}

/** The calling thread's runtime. Unless a module was configured, the inlined binary is compiled on first use. */
export function localRuntime(): Runtime {
  runtime ??= new Runtime(host.module ?? compile());
  return runtime;
}
