import { randomUUID } from 'node:crypto';
import { QuantframeError } from '../../errors/error.js';
import { type Limits, pastLimit } from '../limits.js';
import type { Version } from './versions.js';

/** Versions that clients hold across requests. */
export class HeldSnapshots {
  readonly #held = new Map<string, { readonly version: Version; readonly timer: NodeJS.Timeout }>();

  constructor(readonly limits: Limits) {}

  get size(): number {
    return this.#held.size;
  }

  /** Holds a version for a time, under an id that cannot be guessed. */
  add(version: Version, seconds = Math.min(60, this.limits.snapshotSeconds)): { id: string; expires: Date } {
    const { limits } = this;
    if (seconds > limits.snapshotSeconds)
      throw pastLimit('BAD_REQUEST', 'seconds is too long', limits, 'snapshotSeconds');
    if (this.size >= limits.snapshots) {
      throw pastLimit('TOO_MANY_SNAPSHOTS', 'Too many snapshots are held', limits, 'snapshots');
    }
    const id = randomUUID();
    this.#held.set(id, { version: version.hold(), timer: setTimeout(() => this.release(id), seconds * 1000) });
    return { id, expires: new Date(Date.now() + seconds * 1000) };
  }

  get(id: string): Version {
    const held = this.#held.get(id);
    if (held) return held.version;
    throw new QuantframeError('SNAPSHOT_EXPIRED', 'The snapshot has expired, was released, or is on another replica.');
  }

  release(id: string): void {
    const held = this.#held.get(id);
    this.#held.delete(id);
    clearTimeout(held?.timer);
    held?.version.release();
  }

  close(): void {
    for (const id of this.#held.keys()) this.release(id);
  }
}
