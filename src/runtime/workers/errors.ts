import { QuantframeError } from '../../errors/error.js';

/** A job's arrays were lost with a worker. `guilty` if the job was the one that it was running. */
export class WorkerLost extends Error {
  constructor(
    readonly guilty: boolean,
    cause: unknown,
  ) {
    super('A worker died.', { cause });
  }
}

/** The error of work that its pool's closing cut short. */
export function closed(): QuantframeError {
  return new QuantframeError('CLOSED', 'The engine was closed during the query.');
}
