import { QuantframeError } from '../errors/error.js';
import { binary } from '../generated/binary.js';
import { bytesOf } from './bytes-as-text.js';
import { host } from './host.js';
import { Runtime } from './runtime.js';

/** How long a runtime that has grown large is kept, in case more such work follows. */
const KEEP_MS = 2000;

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

/** Gives the calling thread's runtime for a module, made on first use. Its memory cannot shrink, so a large one is dropped. */
export function runtimeFor(load: () => object): () => Runtime {
  let module: object | undefined;
  let runtime: Runtime | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const dropLater = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => (runtime = undefined), KEEP_MS);
    timer.unref?.();
  };
  return () => (runtime ??= new Runtime((module ??= load()), dropLater));
}

/** The calling thread's runtime for formulas. */
export const localRuntime: () => Runtime = /* @__PURE__ */ runtimeFor(() => moduleOf(binary));
