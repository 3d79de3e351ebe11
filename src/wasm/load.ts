import { QuantframeError } from '../errors/error.js';
import { binary } from '../generated/binary.js';
import { host } from './host.js';
import { Runtime } from './runtime.js';

let runtime: Runtime | undefined;

/** The value of the hexadecimal digit at a position of the binary. Letters have bit 6 set, and "a" ends in 1. */
function digit(position: number): number {
  const code = binary.charCodeAt(position);
  return (code & 15) + 9 * (code >> 6);
}

function compile(): WebAssembly.Module {
  const bytes = new Uint8Array(binary.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * digit(2 * i) + digit(2 * i + 1);
  try {
    return new WebAssembly.Module(bytes);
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
