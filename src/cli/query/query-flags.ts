import type { SeriesOptions } from '../../io/series/options.js';
import type { OutputFormat } from '../output/formats.js';

/** The flags of `quantframe query`. */
export interface QueryFlags extends SeriesOptions {
  readonly at?: string;
  readonly maxAge?: number | string;
  readonly history?: boolean;
  readonly resample?: string;
  readonly zone?: string;
  readonly offset?: string;
  readonly from?: string;
  readonly to?: string;
  readonly let?: string[];
  readonly functions?: string[];
  readonly join?: string[];
  readonly where?: string;
  readonly ids?: string[];
  readonly sort?: string[];
  readonly limit?: number;
  readonly format: OutputFormat;
  readonly out?: string;
  readonly explain?: boolean;
  readonly threads?: number;
}
