import { binary } from '../generated/binary.js';
import { Runtime } from './runtime.js';

let runtime: Runtime | undefined;

function compile(): WebAssembly.Module {
  const text = atob(binary);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return new WebAssembly.Module(bytes);
}

/** The calling thread's runtime. The inlined binary is compiled on first use. */
export function localRuntime(): Runtime {
  runtime ??= new Runtime(compile());
  return runtime;
}
