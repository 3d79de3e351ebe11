/** A map that drops its least recently used entries to stay within a capacity. */
export class LruMap<Value, Key = string> {
  /** The total size of the entries. */
  used = 0;
  /** The least recently used first. */
  readonly #entries = new Map<Key, Value>();

  /** `sizeOf` measures an entry in the unit of `capacity`. Without it, entries are counted. */
  constructor(
    readonly capacity: number,
    readonly sizeOf: (value: Value, key: Key) => number = () => 1,
  ) {}

  get(key: Key): Value | undefined {
    const value = this.#entries.get(key);
    if (this.#entries.delete(key)) this.#entries.set(key, value as Value);
    return value;
  }

  set(key: Key, value: Value): Value {
    this.#delete(key);
    this.#entries.set(key, value);
    this.used += this.sizeOf(value, key);
    for (const oldest of this.#entries.keys()) {
      if (this.used <= this.capacity) break;
      this.#delete(oldest);
    }
    return value;
  }

  clear(): void {
    this.#entries.clear();
    this.used = 0;
  }

  #delete(key: Key): void {
    if (this.#entries.has(key)) this.used -= this.sizeOf(this.#entries.get(key) as Value, key);
    this.#entries.delete(key);
  }
}
