import { checkArity } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import { binaryStamp } from '../generated/binary-stamp.js';

/** What a strict host can give the library in place of its inlined binary and worker. */
export interface HostOptions {
  /** The `WebAssembly.Module` of `quantframe/quantframe.wasm`, for a host that forbids compiling from bytes. */
  readonly module?: object;
  /** Where a copy of `quantframe/worker.js` is served, for a host that forbids blob workers. */
  readonly workerUrl?: string | URL;
}

/** What `configure` has been given on this thread. */
export const host: HostOptions = {};

/** Tells the library where its two files are. Most programs never need it. Call it before the first query. */
export function configure(options: HostOptions): void {
  checkArity('configure', arguments, 1);
  checkOptions('configure', options, ['module', 'workerUrl']);
  const { module, workerUrl } = options;
  if (workerUrl !== undefined && !(workerUrl instanceof URL) && !(typeof workerUrl === 'string' && workerUrl !== '')) {
    throw new QuantframeError('BAD_OPTION', 'workerUrl must be the URL of a copy of quantframe/worker.js.');
  }
  if (module !== undefined && !(module instanceof WebAssembly.Module)) {
    throw new QuantframeError('BAD_OPTION', 'module must be a WebAssembly.Module, and not bytes, a URL or a promise.');
  }
  if (module && WebAssembly.Module.customSections(module, binaryStamp).length === 0) {
    throw new QuantframeError('BAD_MODULE', 'The module is not the quantframe.wasm of this version of quantframe.');
  }
  Object.assign(host, options);
}
