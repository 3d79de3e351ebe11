import { QuantframeError } from '../../errors/error.js';
import type { Store } from './store.js';

/** A store no longer has the version that a frame's rows in memory are from. */
export class StoreMoved extends QuantframeError {
  constructor(
    readonly frame: string,
    store: Store,
  ) {
    const problem = `${store.name} has changed, and cannot give the rows that belong with this generation of ${frame}.`;
    super('STORE_MOVED', `${problem} Refresh the frame and take a new snapshot.`);
  }
}
