import { QuantframeError } from '../errors/error.js';
import { binary } from '../generated/binary.js';
import { host } from './host.js';
import { Runtime } from './runtime.js';

let runtime: Runtime | undefined;

/** Decodes four digits a turn, since a cold loop is a good part of start-up. Letters have bit 6 set, and "a" ends in 1. */
function fromHex(text: string): Uint8Array<ArrayBuffer> {
  const words = new Int32Array(Math.ceil(text.length / 4));
  new TextEncoder().encodeInto(text, new Uint8Array(words.buffer));
  const pairs = new Uint16Array(words.length);
  for (let i = 0, { length } = words; i < length; i++) {
    const word = words[i];
    const digits = (word & 0x0f0f0f0f) + 9 * ((word >> 6) & 0x01010101);
    const joined = (digits << 4) | (digits >> 8);
    pairs[i] = (joined & 0xff) | ((joined >> 8) & 0xff00);
  }
  return new Uint8Array(pairs.buffer, 0, text.length / 2);
}

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(fromHex(binary));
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
