// Whatever the library both hands out and keeps is frozen, so that a caller's edit fails at once and reaches no one else.

const isPlain = (value: unknown): value is object =>
  Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);

/** Freezes plain objects and arrays all the way down. One that is frozen already is taken to be so throughout. */
export function deepFreeze<T>(root: T): T {
  for (const stack: unknown[] = [root]; stack.length > 0; ) {
    const value = stack.pop();
    if (!isPlain(value) || Object.isFrozen(value)) continue;
    for (const member of Object.values(Object.freeze(value))) stack.push(member);
  }
  return root;
}

/** A Map whose entries `Object.freeze` protects, as it does not those of any other. */
export class FreezableMap<K, V> extends Map<K, V> {
  override set(key: K, value: V): this {
    refuseIfFrozen(this);
    return super.set(key, value);
  }

  override delete(key: K): boolean {
    refuseIfFrozen(this);
    return super.delete(key);
  }

  override clear(): void {
    refuseIfFrozen(this);
    super.clear();
  }
}

function refuseIfFrozen(map: object): void {
  if (Object.isFrozen(map))
    throw new TypeError('This map is shared, and cannot be changed. Copy it with new Map(map).');
}
