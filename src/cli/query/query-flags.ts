import type { OutputFormat } from '../output/formats.js';
import type { LoadingFlags } from './load.js';

/** The flags of `quantframe query`. */
export interface QueryFlags extends LoadingFlags {
  readonly at?: string;
  readonly maxAge?: number | string;
  readonly history?: boolean;
  readonly from?: string;
  readonly to?: string;
  readonly byTime?: boolean;
  readonly by?: string[];
  readonly where?: string;
  readonly ids?: string[];
  readonly sort?: string[];
  readonly limit?: number;
  readonly format: OutputFormat;
  readonly out?: string;
  readonly explain?: boolean;
}
