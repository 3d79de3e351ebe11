import { QuantframeError } from '../errors/error.js';
import type { Kernels } from '../generated/bindings.js';

/** A reservation above this many bytes is worth giving back to the system afterwards. */
const LARGE = 2 ** 25;

/** One thread's instance of the binary, with its stack of scratch memory. */
export class Runtime {
  /** A `WebAssembly.Module`. Users' compilers read this type, and Node's types lack that name. */
  readonly module: object;
  readonly #exports: Kernels;
  /** The same by name, since a lookup in an object by a varying name is slow. */
  readonly #kernels: ReadonlyMap<string, unknown>;
  readonly #names: readonly string[];
  readonly #memory: WebAssembly.Memory;
  /** Where the exports begin in the function table. */
  readonly #firstIndex: number;
  #f64 = new Float64Array(0);
  #i32 = new Int32Array(0);
  #u8 = new Uint8Array(0);

  /** `onLarge` hears of each reservation that is worth giving back afterwards. */
  constructor(
    module: object,
    readonly onLarge?: () => void,
  ) {
    const { exports } = new WebAssembly.Instance(module);
    this.module = module;
    this.#exports = exports as unknown as Kernels;
    this.#kernels = new Map(Object.entries(this.#exports));
    this.#names = Object.keys(exports);
    this.#memory = exports.memory as WebAssembly.Memory;
    const [table, all] = [exports.table as WebAssembly.Table, Object.values(exports)];
    this.#firstIndex = table.grow(all.length);
    for (const [i, kernel] of all.entries()) if (typeof kernel === 'function') table.set(this.#firstIndex + i, kernel);
  }

  /** The memory as doubles. Growth empties a view, so take it anew after each `reserve` and each kernel call. */
  get f64(): Float64Array {
    if (this.#f64.length === 0) this.#f64 = new Float64Array(this.#memory.buffer);
    return this.#f64;
  }

  /** The memory as 32-bit integers, on the same terms as `f64`. */
  get i32(): Int32Array {
    if (this.#i32.length === 0) this.#i32 = new Int32Array(this.#memory.buffer);
    return this.#i32;
  }

  /** The memory as bytes, on the same terms as `f64`. */
  get u8(): Uint8Array {
    if (this.#u8.length === 0) this.#u8 = new Uint8Array(this.#memory.buffer);
    return this.#u8;
  }

  /** The export with this name. */
  kernel<Name extends keyof Kernels>(name: Name): Kernels[Name] {
    return this.#kernels.get(name) as Kernels[Name];
  }

  /** A kernel's index in the function table, by which another kernel can call it. It is the same on every thread. */
  tableIndexOf(name: keyof Kernels): number {
    return this.#firstIndex + this.#names.indexOf(name);
  }

  /** The address of uninitialised space, which lasts until the enclosing `scoped` returns. */
  reserve(bytes: number): number {
    if (bytes > LARGE) this.onLarge?.();
    try {
      if (bytes < 2 ** 32) return this.#exports.reserve(bytes) >>> 0;
    } catch {
      // The trap says only "unreachable".
    }
    throw new QuantframeError('OUT_OF_MEMORY', 'One task needs more scratch memory than WebAssembly can provide.');
  }

  /** The address of a copy of `values`, which lasts as a reservation does. */
  place(values: Float64Array | Int32Array): number {
    const address = this.reserve(values.byteLength);
    if (values instanceof Float64Array) this.f64.set(values, address / 8);
    else this.i32.set(values, address / 4);
    return address;
  }

  /** The top of the scratch stack, for a hot loop that calls `release` itself. An enclosing `scoped` covers errors. */
  stackTop(): number {
    return this.#exports.mark();
  }

  /** Gives back everything reserved since `stackTop` gave this. */
  release(top: number): void {
    this.#exports.release(top);
  }

  /** Runs synchronous work, and then gives back all the scratch memory that it reserved. */
  scoped<T>(work: () => T): T {
    const top = this.stackTop();
    try {
      return work();
    } finally {
      this.release(top);
    }
  }
}
