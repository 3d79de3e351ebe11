import { QuantframeError } from '../errors/error.js';
import { binary } from '../generated/binary.js';
import { fromHex } from './hex.js';
import { host } from './host.js';
import { Runtime } from './runtime.js';

/** How long a runtime that has grown large is kept, in case more such work follows. */
const KEEP_MS = 2000;

let inlined = binary;
let module: object | undefined;
let runtime: Runtime | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(fromHex(inlined));
  } catch (cause) {
    const remedy = "Allow 'wasm-unsafe-eval' in script-src, or call configure({ module }) with a compiled one.";
    throw new QuantframeError('NO_WEBASSEMBLY', `This host did not compile WebAssembly (${cause}). ${remedy}`, {
      cause,
    });
  }
}

/** Takes up a subset of the binary, unless the one in use has more. quantframe/arrays is built with none of its own. */
export function requireBinary(subset: string): void {
  if (subset.length <= inlined.length) return;
  inlined = subset;
  module = runtime = undefined;
}

/** The `WebAssembly.Module` that was configured, or else the inlined one, compiled on first use. */
export function compiledModule(): object {
  return (module ??= host.module ?? compile());
}

function dropLater(): void {
  clearTimeout(timer);
  timer = setTimeout(() => (runtime = undefined), KEEP_MS);
  timer.unref?.();
}

/** The calling thread's runtime, made on first use. WebAssembly memory cannot shrink, so a large one is replaced. */
export function localRuntime(): Runtime {
  return (runtime ??= new Runtime(compiledModule(), dropLater));
}
