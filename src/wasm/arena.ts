import { compiledModule } from './load.js';
import { Runtime } from './runtime.js';

/** An arena that has grown to this takes no more, and lasts only as long as the owners of its blocks. */
const FULL_BYTES = 2 ** 26;

let newest: WeakRef<Arena> | undefined;

/**
 * An instance of the binary in which memory outlives a call. Blocks pile up at the bottom of its scratch stack, and
 * one is used again once its owner has been collected. An owner must keep its arena alive.
 */
export class Arena {
  readonly runtime: Runtime = new Runtime(compiledModule());
  /** The addresses of free blocks, by size. */
  readonly #free = new Map<number, number[]>();
  readonly #collected = new FinalizationRegistry<[bytes: number, address: number]>(([bytes, address]) => {
    if (!this.#free.has(bytes)) this.#free.set(bytes, []);
    this.#free.get(bytes)?.push(address);
  });

  /** An arena that has room. */
  static current(): Arena {
    const arena = newest?.deref();
    if (arena?.runtime.module === compiledModule() && arena.runtime.stackTop() >>> 0 < FULL_BYTES) return arena;
    const fresh = new Arena();
    newest = new WeakRef(fresh);
    return fresh;
  }

  /** Keeps all that `layOut` reserves for as long as `owner` lives. It is called again if a free block has that size. */
  allocate<Layout>(owner: object, layOut: () => Layout): Layout {
    const { runtime } = this;
    const top = runtime.stackTop();
    let layout = layOut();
    const bytes = runtime.stackTop() - top;
    const reused = this.#free.get(bytes)?.pop();
    if (reused !== undefined) {
      runtime.release(reused);
      layout = layOut();
      runtime.release(top);
    }
    this.#collected.register(owner, [bytes, reused ?? top]);
    return layout;
  }
}
