import type { FrameOptions } from './frame-options.js';
import type { FrameSource } from './source.js';

/** A dataset that is known by its fields, and is opened when a formula first names one. */
export interface Dataset {
  readonly name: string;
  /** Its columns but the keys, derived ones included. */
  readonly fields: readonly string[];
  open(): Promise<{ readonly source: FrameSource; readonly options: FrameOptions }>;
}

/** Says which dataset holds which field. `openRepository` in quantframe/io reads one from a JSON file or URL. */
export interface Repository {
  readonly datasets: readonly Dataset[];
}
