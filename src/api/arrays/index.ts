export { QuantframeError } from '../../errors/error.js';
export * from '../../generated/arrays.js';
export { configure, type HostOptions } from '../../wasm/host.js';
export type { Cell, Numbers } from './doubles.js';
export type { Stream } from './stream.js';
